import type { Work } from '../compute.ts';

/**
 * The groups of jobs that may go to sbatch now, each in one call. A sweep is one array unless it has more
 * than `most` tasks. Slurm throttles each array by itself, so a further one waits while it could exceed
 * the sweep's concurrency.
 */
export function nextBatches(unsent: Work[], sent: Work[], most: number): Work[][] {
  const groups = new Map<string, Work[]>();
  for (const job of unsent) {
    const key = job.sweep?.id ?? job.id;
    if (!groups.get(key)?.push(job)) groups.set(key, [job]);
  }
  return [...groups].flatMap(([key, jobs]) => {
    const batch = jobs.slice(0, Math.max(1, most));
    const out = sent.filter(({ sweep }) => sweep?.id === key).length;
    return out === 0 || out + batch.length <= (jobs[0]?.sweep?.concurrency ?? Infinity) ? [batch] : [];
  });
}

/** The most tasks that an array may have, from `scontrol show config`. With 0, the site has no arrays. */
export function arrayLimitOf(config: string): number {
  const limits = [/^MaxArraySize\s*= (\d+)/m, /\bmax_array_tasks=(\d+)/].map((pattern) => pattern.exec(config)?.[1]);
  return Math.min(...limits.map((limit) => Number(limit ?? Infinity)));
}
