import { limits } from '../../shared/limits.ts';
import { count, duration, oneLine, shorten } from '../../shared/text.ts';
import type { Climb, Job } from '../climb/state.ts';
import { bounds } from '../system/bounds.ts';
import { briefText, channelView } from './brief.ts';
import { metersView } from './budget.ts';
import { benchmarkView, verdictView } from './gate.ts';
import { fence, render } from './render.ts';
import retryTemplate from './templates/retry.mustache';
import template from './templates/wake.mustache';

/** These keep a wake under about 60,000 characters however many jobs ran. */
const JOBS_IN_FULL = 8;
const JOBS_IN_BRIEF = 56;
const ARTIFACT_LINES = 8;

export type Tails = (job: Job) => { stdout: string; stderr: string };

/** The prompt of the turn that has just started. */
export function promptText(climb: Climb, now: number, tails: Tails): string {
  const { cause, retry } = climb.author.wake;
  const prompt = cause.kind === 'start' ? briefText(climb, now) : wakeText(climb, now, tails);
  return retry ? `${prompt}\n${render(retryTemplate, { ...retry, syscalls: climb.syscalls })}` : prompt;
}

function wakeText(climb: Climb, now: number, tails: Tails): string {
  const { turn, wake, strikes } = climb.author;
  const { jobs, submits, notes } = wake.news;
  const failuresFirst = jobs.toSorted((a, b) => Number(a.state === 'succeeded') - Number(b.state === 'succeeded'));
  const inFull = new Set(failuresFirst.slice(0, JOBS_IN_FULL));
  const inBrief = failuresFirst.slice(JOBS_IN_FULL, JOBS_IN_FULL + JOBS_IN_BRIEF);
  return render(template, {
    ...channelView,
    turn,
    meters: metersView(climb, now),
    lastSleep: climb.used.sleeps >= climb.config.budget.sleeps,
    refusal: wake.cause.kind === 'refusal' && {
      reason: fence(wake.cause.reason),
      chances: count(bounds.refusedTurns - strikes.refusals, 'more turn'),
    },
    resumed: wake.news.resumed,
    nudge: wake.cause.kind === 'nudge',
    checkpoint: wake.cause.kind === 'sleep' && jobs.length + submits.length === 0,
    verdicts: submits.map(verdictView),
    benchmark: benchmarkView(climb),
    hasJobs: jobs.length > 0,
    jobs: jobs.filter((job) => inFull.has(job)).map((job) => jobView(job, tails)),
    hasOthers: inBrief.length > 0,
    others: inBrief.map(outcomeView),
    unlisted: jobs.length - inFull.size - inBrief.length,
    note: fence(shorten(notes.join('\n'), 2 * limits.textCharacters)),
  });
}

function outcomeView({ id, state, result }: Job) {
  return {
    id,
    state,
    exit: result?.exitCode === null || !result ? '' : String(result.exitCode),
    took: duration(result?.seconds ?? 0),
    cause: oneLine(result?.cause ?? ''),
    metric: String(result?.metric ?? ''),
  };
}

function jobView(job: Job, tails: Tails) {
  const { stdout, stderr } = tails(job);
  const artifacts = (job.result?.artifacts ?? []).flatMap(({ path, files, bytes, problems }) => [
    ...problems,
    ...(files > 0 || problems.length === 0 ? [`${path}: ${count(files, 'file')}, ${bytes} bytes`] : []),
  ]);
  const shown = artifacts.slice(0, ARTIFACT_LINES).map((line) => oneLine(line));
  if (artifacts.length > shown.length) shown.push('(result.json lists the rest)');
  return { ...outcomeView(job), stdout: fence(stdout), stderr: fence(stderr), artifacts: fence(shown.join('\n')) };
}
