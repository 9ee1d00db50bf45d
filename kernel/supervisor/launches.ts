// The author's jobs: what to run, and what comes back.
import type { JobResult } from '../climb/events.ts';
import type { Job } from '../climb/state.ts';
import type { Sighting } from '../compute/compute.ts';
import { readSteps, type Step } from '../compute/job-folder.ts';
import { Log, lastLineOf, MAIN, STREAMS } from '../compute/logs.ts';
import { writeAll } from '../system/copy.ts';
import { BelayError } from '../system/errors.ts';
import { type Pinned, Unfit } from '../system/pinned.ts';
import { collectArtifacts, summarise } from './artifacts.ts';
import type { Context } from './context.ts';
import { stepOf, viewsOf } from './environment.ts';
import { isDiskFull } from './faults.ts';
import { outcomeOf } from './job-outcome.ts';

export async function planLaunch(context: Context, job: Job, scratch: string): Promise<Step[]> {
  const { launch, tree } = job.spec;
  await context.layers.build(context.baseTree, tree);
  const { argv, env } = launch;
  const views = viewsOf(context, tree, scratch);
  return [stepOf(context, { name: MAIN, seconds: job.minutes * 60, argv, env, ...views, scratch })];
}

export async function collectLaunch(context: Context, job: Job, sighting: Sighting, scratch: string) {
  const folder = context.paths.job(job.id);
  const [step] = readSteps(folder);
  const outcome = outcomeOf(context, job, sighting, step, job.minutes * 60);
  const result = { ...outcome, lastLine: lastLineOf(folder, MAIN, outcome.state === 'failed') };
  try {
    return await deliver(context, job, result, scratch);
  } catch (error) {
    // A halt must be able to finish even if the channel or the disk is why it began.
    const expected = error instanceof BelayError || error instanceof Unfit || isDiskFull(error);
    if (expected && context.climb.halting) return result;
    throw error;
  }
}

/** Fills `results/<job>/`. `result.json` comes last, so where it is, the rest is too. */
async function deliver(context: Context, job: Job, result: JobResult, scratch: string): Promise<JobResult> {
  const { launch, tree } = job.spec;
  using results = context.channel.results(job.id);
  for (const stream of STREAMS) await copyLog(new Log(context.paths.job(job.id), MAIN, stream), results, stream);
  const wanted = job.state === 'queued' && result.state === 'cancelled' ? [] : (launch.artifacts ?? []);
  const artifacts = await collectArtifacts(context, viewsOf(context, tree, scratch).tree, wanted, results);
  const record = {
    id: job.id,
    name: launch.name,
    state: result.state,
    exit_code: result.exitCode,
    seconds: result.seconds,
    cause: result.cause ?? null,
    metric: result.metric ?? null,
    artifacts: [...artifacts.values()].flat(),
  };
  results.replace('result.json', `${JSON.stringify(record, null, 2)}\n`);
  return wanted.length > 0 ? { ...result, artifacts: summarise(artifacts) } : result;
}

async function copyLog(log: Log, results: Pinned, name: string): Promise<void> {
  using draft = results.draft(name);
  for await (const piece of log.pieces()) await writeAll(draft.fd, piece);
  draft.commit();
}
