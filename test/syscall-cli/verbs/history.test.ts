import { expect, test } from 'vitest';
import { scratch } from '../scratch.js';

const job = (index) => ({
  kind: 'job',
  id: `${index}-wide`,
  state: 'succeeded',
  exit_code: 0,
  seconds: 12,
  metric: 2.25,
  command: 'node fit.js',
  why: 'is \x1b[2Jwider better?',
});

test('history says so when no job has run', async () => {
  expect(await scratch().ok('history')).toBe('No job has run yet.\n');
});

test('history lists the newest jobs unless asked for all, and passes over a damaged line', async () => {
  const repo = scratch();
  const jobs = Array.from({ length: 60 }, (_, index) => job(index + 1));
  repo.write('.autoresearch/history.jsonl', `${jobs.map((entry) => JSON.stringify(entry)).join('\n')}\n{"kind":`);
  const text = await repo.ok('history');
  expect(text).toMatch(/^60-wide +succeeded +0 +12s +2.25 +node fit.js +# is wider better\?$/m);
  expect(text).not.toContain('10-wide');
  expect(text).toContain('the newest 50 of 60');
  expect(JSON.parse(await repo.ok('history', '--all', '--json'))).toEqual(jobs);
});

test('history lists verdicts among the jobs', async () => {
  const repo = scratch();
  const verdict = { kind: 'verdict', submit: 1, verdict: 'rejected', message: 'two\nlines', reason: 'No gain.' };
  repo.write('.autoresearch/history.jsonl', [job(1), verdict, job(2)].map((entry) => JSON.stringify(entry)).join('\n'));
  expect(await repo.ok('history')).toMatch(/\n1-wide .*\nsubmit 1 +rejected .* two lines +# No gain\.\n2-wide /);
});
