import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { EventBody, JobResult } from '../climb/events.ts';
import { isGateJob, isLaunch, type Job, type LaunchJob, sweepOf } from '../climb/state.ts';
import type { Sighting, Work } from '../compute/compute.ts';
import { isWritten, readSteps, type Step, writeJob } from '../compute/job-folder.ts';
import { throwAway } from '../store/trash.ts';
import type { Context } from './context.ts';
import { scriptOf } from './environment.ts';
import { collectGateJob, dropScoredOutputs, planGateJob } from './gate-jobs.ts';
import { collectLaunch, dropLaunch, planLaunch } from './launches.ts';
import { collectSetup, planSetup } from './setup.ts';

const COLLECTED_AT_ONCE = 4;
const DROPPED_AT_ONCE = 1000;

const scratchOf = ({ paths }: Context, job: Job) => join(paths.scratch, `job-${job.id}`);
const collecting = (job: Job) => `collect ${job.id}`;

/** Brings the compute back end in line with the open jobs, and the journal in line with what it reports. */
export async function runJobs(context: Context): Promise<void> {
  const { climb, tasks } = context;
  const jobs = [...climb.open.values()].filter((job) => !tasks.has(collecting(job)));
  let room = COLLECTED_AT_ONCE - (climb.open.size - jobs.length);
  const sightings = await context.compute.reconcile(jobs.map((job) => workOf(context, job)));
  const started = jobs.filter((job) => job.state === 'queued' && sightings.get(job.id)?.state === 'running');
  context.record(
    ...started.map(({ id }) => ({ type: 'job-started', job: id }) as const),
    ...newReasons(jobs, sightings),
  );
  const dropped: LaunchJob[] = [];
  for (const job of jobs) {
    const sighting = sightings.get(job.id);
    if (sighting?.state !== 'ended' && sighting?.state !== 'lost') continue;
    if (isLaunch(job) && !sighting.warning && wasDropped(context, job)) dropped.push(job);
    else if (room-- > 0) tasks.run(collecting(job), () => collect(context, job, sighting));
  }
  while (dropped.length > 0) {
    const some = dropped.splice(0, DROPPED_AT_ONCE);
    context.record(...some.map((job) => ({ type: 'job-ended', job: job.id, ...dropLaunch(context, job) }) as const));
    for (const job of some) throwAway(context.paths, scratchOf(context, job));
    await setImmediate();
  }
}

/** A job that was cancelled in the queue has nothing to collect, and there may be thousands before a deadline. */
function wasDropped({ paths }: Context, { id, state, cancelled }: Job): boolean {
  return (
    cancelled !== null && state === 'queued' && (!isWritten(paths.job(id)) || readSteps(paths.job(id)).length === 0)
  );
}

/** An event for each reason for waiting that the journal does not have yet. */
function newReasons(jobs: Job[], sightings: Map<string, Sighting>): EventBody[] {
  const byReason = new Map<string, string[]>();
  for (const { id, waiting } of jobs) {
    const sighting = sightings.get(id);
    const reason = sighting?.state === 'waiting' ? sighting.reason : undefined;
    if (!reason || reason === waiting) continue;
    if (!byReason.get(reason)?.push(id)) byReason.set(reason, [id]);
  }
  return [...byReason].map(([reason, ids]) => ({ type: 'jobs-waiting', jobs: ids, reason }));
}

function placeInSweep(job: Job): Work['sweep'] {
  if (!isLaunch(job) || job.spec.index === undefined) return undefined;
  return { id: sweepOf(job), index: job.spec.index, concurrency: job.spec.launch.concurrency ?? Infinity };
}

/** Every open job is looked at each time that one ends, so a long queue must be cheap to list. */
const described = new WeakMap<Job, Work>();

function workOf(context: Context, job: Job): Work {
  const [started, cancelled] = [job.state === 'running', job.cancelled !== null];
  const known = described.get(job);
  if (known?.started === started && known.cancelled === cancelled) return known;
  const folder = context.paths.job(job.id);
  const work = {
    id: job.id,
    folder,
    seconds: job.minutes * 60,
    gpus: job.gpus,
    sweep: placeInSweep(job),
    started,
    cancelled,
    async prepare() {
      if (isWritten(folder)) return;
      const script = scriptOf(context, await kindOf(context, job).plan());
      writeJob(folder, { ...script, heedCancel: context.climb.config.compute.kind !== 'local' });
    },
  };
  described.set(job, work);
  return work;
}

async function collect(context: Context, job: Job, sighting: Sighting): Promise<void> {
  const result = await kindOf(context, job).collect(sighting);
  const warning = 'warning' in sighting ? sighting.warning : undefined;
  if (warning && !context.climb.warnings.includes(warning)) context.record({ type: 'warning', text: warning });
  context.record({ type: 'job-ended', job: job.id, ...result });
  throwAway(context.paths, scratchOf(context, job));
  if (isGateJob(job)) dropScoredOutputs(context, job);
}

interface Kind {
  plan(): Promise<Step[]>;
  collect(sighting: Sighting): Promise<JobResult>;
}

function kindOf(context: Context, job: Job): Kind {
  const scratch = scratchOf(context, job);
  const { spec } = job;
  switch (spec.kind) {
    case 'launch':
      return {
        plan: () => planLaunch(context, { ...job, spec }, scratch),
        collect: (sighting) => collectLaunch(context, { ...job, spec }, sighting, scratch),
      };
    case 'setup':
      return {
        plan: () => planSetup(context, job, scratch),
        collect: (sighting) => collectSetup(context, job, sighting, scratch),
      };
    case 'gate':
      return {
        plan: () => planGateJob(context, { ...job, spec }, scratch),
        collect: (sighting) => collectGateJob(context, { ...job, spec }, sighting, scratch),
      };
  }
}
