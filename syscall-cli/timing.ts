/** The tool's own waits. Those that the kernel must know are in `limits`. */
export const timing = {
  firstPollMs: 2,
  slowestPollMs: 50,
  lockMs: 60_000,
  fullPipeMs: 60_000,
} as const;

/**
 * Pauses between looks, briefly at first. Each call returns the time that it asked for, and waits are
 * bounded by the sum of those rather than by the clock, so that a suspended machine does not end them.
 */
export function poller(): () => Promise<number> {
  let nextMs: number = timing.firstPollMs;
  return () => {
    const pauseMs = Math.round(nextMs);
    nextMs = Math.min(nextMs * 1.1, timing.slowestPollMs);
    return new Promise((resolve) => setTimeout(() => resolve(pauseMs), pauseMs));
  };
}
