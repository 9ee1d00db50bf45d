import { expect, test } from 'vitest';
import { heavyTailed, normal, passOrFail, seeded } from '../../scripts/calibrate/noise.ts';
import { calibrate, missesTarget } from '../../scripts/calibrate/rows.ts';
import { DEFAULTS, simulateSubmits } from '../../scripts/calibrate/simulate.ts';

test('the defaults meet every target in a small run, and "keep if better" does not', () => {
  const rows = calibrate({ seed: 1, trials: 10_000, climbs: 1000 });
  expect(rows.filter((row) => row.target)).toHaveLength(12);
  expect(rows.filter(missesTarget)).toEqual([]);

  const naive = rows.map((row) => ({ ...row, figures: row.figures.slice(2) })).filter(missesTarget);
  expect(naive.map((row) => row.label)).toEqual(
    expect.arrayContaining(['no-op accepted, normal', 'climb of 40 no-ops accepts one, normal']),
  );
  const [fresh, reused] = rows.find((row) => row.label.startsWith('runs a submit')).figures;
  expect(reused).toBeLessThan(fresh * 0.6);
});

test('a seed fixes the table', () => {
  const run = (seed) => calibrate({ seed, trials: 50, climbs: 2 });
  expect(run(7)).toEqual(run(7));
  expect(run(7)).not.toEqual(run(8));
});

test('the noise has the tails that its name says', () => {
  const random = seeded(1);
  const shareAbove = (noise, limit) =>
    Array.from({ length: 50_000 }).filter(() => noise(random) > limit).length / 50_000;
  expect(shareAbove(normal, 1.96)).toBeCloseTo(0.025, 2);
  expect(shareAbove(heavyTailed, 3.182 / Math.sqrt(3))).toBeCloseTo(0.025, 2);
  expect(shareAbove(passOrFail, 0.5)).toBeCloseTo(0.5, 1);
});

test.each([
  [0.05, 2, 3],
  [0.05, 5, 5],
  [0.05, 4, 12],
  [0.05, 1, 30],
  [0.01, 2, 8],
  [0.1, 3, 6],
  [0.2, 2, 8],
])(
  'alpha %f with %i to %i pairs accepts no more no-ops than alpha, and at least half as many',
  (alpha, min_pairs, max_pairs) => {
    const trials = 15_000;
    const settings = { ...DEFAULTS, alpha, min_pairs, max_pairs };
    const rate = (noise) => simulateSubmits(settings, { noise, random: seeded(2) }, 0, trials).accepted;
    // A single look spends exactly alpha, so the estimate needs room for its own error.
    const most = alpha + 3 * Math.sqrt((alpha * (1 - alpha)) / trials);
    const underNormal = rate(normal);
    expect(underNormal).toBeLessThan(most);
    expect(underNormal).toBeGreaterThan(alpha / 2);
    expect(rate(passOrFail)).toBeLessThan(most);
  },
);
