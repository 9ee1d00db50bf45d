// What a launch means. Apart from the schemas, so that reading a journal does not load them.
import type { LaunchDefaults } from './channel.ts';
import { limits } from './limits.ts';
import type { Launch } from './request.ts';
import { shellLine } from './text.ts';

/** A launch's time limit (its own, or the default as far as the climb allows), its GPUs, and what it reserves. */
export function termsOf(launch: Launch, { max_job_minutes, benchmark }: LaunchDefaults) {
  const own = launch.benchmark ? benchmark : null;
  const minutes = launch.minutes ?? Math.min(own?.minutes ?? limits.defaultMinutes, max_job_minutes);
  const steps = own?.builds ? 2 : 1;
  const gpus = launch.gpus ?? benchmark?.gpus ?? 0;
  const jobMinutes = minutes * steps * (launch.array ?? 1);
  return { minutes, steps, gpus, jobMinutes, gpuHours: (jobMinutes * gpus) / 60 };
}

/** What a launch runs, in a line. */
export function commandOf({ argv, seed = 0 }: Launch): string {
  return argv ? shellLine(argv) : `the benchmark, on seed ${seed}`;
}
