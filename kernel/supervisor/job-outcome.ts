import { amount } from '../../shared/text.ts';
import type { JobResult } from '../climb/events.ts';
import { type Job, spentMs } from '../climb/state.ts';
import type { Sighting } from '../compute/compute.ts';
import { type StepRecord, timedOut, wasKilled } from '../compute/job-folder.ts';
import { likelyBreachOf } from '../compute/limits.ts';
import type { Context } from './context.ts';

/** How one step of a job ended. `step` is missing if it never finished. */
export function outcomeOf(
  { climb, paths }: Context,
  job: Job,
  sighting: Sighting,
  step: StepRecord | undefined,
  limitSeconds: number,
): JobResult {
  const ranSeconds = job.state === 'running' ? (spentMs(climb, Date.now()) - job.startedAfterMs) / 1000 : 0;
  const killed = (state: JobResult['state'], cause: string): JobResult => ({
    state,
    exitCode: null,
    seconds: step?.seconds ?? Math.min(ranSeconds, limitSeconds),
    cause,
  });
  if (step && timedOut(step, limitSeconds)) {
    return killed('timed-out', `killed at its limit of ${amount(limitSeconds / 60)} minutes`);
  }
  if (step?.breach) return killed('failed', step.breach);
  if (job.cancelled && (!step || wasKilled(step))) return killed('cancelled', job.cancelled);
  if (!step) return killed('lost', sighting.state === 'lost' ? sighting.cause : 'its runner could not record its end');
  const ended = { exitCode: step.code, seconds: step.seconds };
  if (step.code === 0) return { state: 'succeeded', ...ended };
  const cause = step.entered
    ? likelyBreachOf(paths.job(job.id), step.name, climb.config.sandbox)
    : 'its sandbox did not start';
  return { state: 'failed', ...ended, ...(cause ? { cause } : {}) };
}
