import { expect, test } from 'vitest';
import { project } from './harness.js';

test('the demo lowers its metric over several sleeps', { timeout: 400_000 }, async () => {
  const user = project({ ordinary: true });
  const { code, stdout, stderr } = await user.belay('demo', '--id', 'c');
  expect(code, stderr).toBe(0);
  const { outcome, jobs, budget, warnings } = await user.climb().status();
  expect([outcome, warnings, jobs.filter(({ state }) => state !== 'succeeded')]).toEqual(['finished', [], []]);
  expect(budget.sleeps.used).toBeGreaterThanOrEqual(3);
  const bits = jobs.map(({ id }) => /bits_per_byte: ([\d.]+)/.exec(user.climb().resultFile(id))[1]);
  expect(Math.min(...bits.map(Number))).toBeLessThan(Number(bits[0]) - 0.1);
  expect(stdout).toContain('bits_per_byte');
});
