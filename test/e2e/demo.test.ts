import { expect, test } from 'vitest';
import { project } from './harness.js';

test('the demo lowers its metric over several sleeps, has a submit of each kind, and ends with a branch', {
  timeout: 400_000,
}, async () => {
  const user = project({ ordinary: true });
  const { code, stdout, stderr } = await user.belay('demo', '--id', 'c');
  expect(code, stderr).toBe(0);
  const { outcome, jobs, budget, warnings, submits, final, repository, branch } = await user.climb().status();
  expect([outcome, warnings, jobs.filter(({ state }) => state !== 'succeeded')]).toEqual(['finished', [], []]);
  expect(budget.sleeps.used).toBeGreaterThanOrEqual(3);
  const bits = jobs.map(({ id }) => /bits_per_byte: ([\d.]+)/.exec(user.climb().resultFile(id))[1]);
  expect(Math.min(...bits.map(Number))).toBeLessThan(Number(bits[0]) - 0.1);
  expect(stdout).toContain('bits_per_byte');

  expect(new Set(submits.map(({ verdict }) => verdict))).toEqual(new Set(['accepted', 'rejected']));
  expect(final.confirmed).toBe(true);
  const commits = user.git('-C', repository, 'rev-list', '--reverse', `HEAD..${branch}`).split('\n');
  expect(commits).toEqual(submits.map(({ commit }) => commit).filter(Boolean));
  expect(user.git('-C', repository, 'diff', '--name-only', 'HEAD', branch)).toBe('model.js');
});
