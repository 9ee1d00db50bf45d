// How jobs change a climb's state.
import { termsOf } from '../../shared/request.ts';
import type { EventOf } from './events.ts';
import { launchDefaults } from './launch-terms.ts';
import { type Climb, isGateJob, isLaunch, type Job, spentMs } from './state.ts';
import { takeRuns } from './trial-fold.ts';

export function queueJob(climb: Climb, fields: Pick<Job, 'id' | 'spec' | 'minutes' | 'gpus'>): Job {
  const { id, spec, minutes, gpus } = fields;
  if (climb.jobs.has(id)) throw new Error(`job ${id} is queued twice`);
  const job: Job = {
    id,
    spec,
    minutes,
    gpus,
    state: 'queued',
    startedAt: null,
    startedAfterMs: 0,
    cancelled: null,
    result: null,
  };
  climb.jobs.set(id, job);
  climb.open.set(id, job);
  return job;
}

export function queueLaunches(climb: Climb, { sleep, tree, launches }: EventOf<'sleep-accepted'>): void {
  for (const launch of launches) {
    climb.used.launches++;
    const spec = { kind: 'launch', launch, sleep, tree } as const;
    queueJob(climb, {
      id: `${sleep}-${launch.name}`,
      spec,
      minutes: termsOf(launch, launchDefaults(climb.config)).jobMinutes,
      gpus: 0,
    });
  }
}

export function startJob(climb: Climb, event: EventOf<'job-started'>): void {
  const job = openJob(climb, event.job);
  job.state = 'running';
  job.startedAt = event.at;
  job.startedAfterMs = spentMs(climb, event.at);
}

export function endJob(climb: Climb, event: EventOf<'job-ended'>): void {
  const job = openJob(climb, event.job);
  job.state = event.state;
  job.result = event;
  climb.open.delete(job.id);
  if (job.spec.kind === 'setup') return;
  // Never more than was reserved, so that the moment it takes to kill a job cannot overdraw the budget.
  const minutes = Math.min(event.seconds / 60, job.minutes);
  climb.used.jobMinutes += minutes;
  climb.used.gpuHours += (minutes * job.gpus) / 60;
  if (isLaunch(job)) climb.author.news.jobs.push(job);
  if (isGateJob(job)) takeRuns(climb, job.id, job.spec.work, event);
}

function openJob(climb: Climb, id: string): Job {
  const job = climb.open.get(id);
  if (!job) throw new Error(`job ${id} is not open`);
  return job;
}
