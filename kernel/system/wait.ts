import { setTimeout } from 'node:timers/promises';

/** Looks until there is something to see or the time is up: often at first, then at most four times a second. */
export async function waitFor<Seen>(
  look: () => Seen | undefined | false | Promise<Seen | undefined | false>,
  timeoutMs: number,
): Promise<Seen | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 1.3, 250)) {
    const seen = await look();
    if (seen) return seen;
    const leftMs = deadline - performance.now();
    if (leftMs <= 0) return undefined;
    await setTimeout(Math.min(pauseMs, leftMs));
  }
}
