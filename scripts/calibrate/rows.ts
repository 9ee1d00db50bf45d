import { heavyTailed, type Noise, none, normal, passOrFail, seeded } from './noise.ts';
import { DEFAULTS, type Policy, SUBMITS_PER_CLIMB, simulateClimbs, simulateSubmits, type World } from './simulate.ts';

export interface Row {
  label: string;
  unit: '%' | '';
  /** One figure for each of `POLICIES`. */
  figures: number[];
  /** What the first policy must reach. */
  target?: { relation: '<=' | '>=' | '='; value: number };
}

export const POLICIES: Record<string, Policy> = {
  defaults: { settings: DEFAULTS, confirms: true, reuse: false },
  reuse: { settings: DEFAULTS, confirms: true, reuse: true },
  'keep if better': { settings: { ...DEFAULTS, max_pairs: 1 }, confirms: false, reuse: false },
};

const CONTINUOUS = Object.entries({ normal, 't(3)': heavyTailed });
const NOISES = [...CONTINUOUS, ['pass-or-fail', passOrFail] as const];

/** 1.5 standard deviations of the difference of two runs of variance 1. */
const GAIN = 1.5 * Math.SQRT2;

/** Turns a gain of 1 into a loss of 20 on one seed in ten. */
const rareLoss: Noise = (random) => (random() < 0.1 ? -21 : 0);
/** Exponential, of mean 0, with its long tail on the side of losses. */
const skewed: Noise = (random) => 1 + Math.log(random());

/** Simulates every line of the calibration table. */
export function calibrate({ seed, trials, climbs }: { seed: number; trials: number; climbs: number }): Row[] {
  const rows: Row[] = [];
  const add = (label: string, unit: Row['unit'], figures: number[], target?: Row['target']) =>
    rows.push({ label, unit, figures: figures.map((figure) => (unit === '%' ? figure * 100 : figure)), target });
  // Each policy starts from the same seed, so that they differ only where their rules do.
  const each = <Result>(noise: Noise, simulate: (policy: Policy, world: World) => Result) =>
    Object.values(POLICIES).map((policy) => simulate(policy, { noise, random: seeded(seed) }));
  const submits = (noise: Noise, effect: number, afterRejection = false) =>
    each(noise, ({ settings, confirms }, world) =>
      simulateSubmits(settings, world, effect, trials, afterRejection && confirms),
    );

  for (const [name, noise] of NOISES) {
    const results = submits(noise, 0);
    add(`no-op accepted, ${name}`, '%', column(results, 'accepted'), { relation: '<=', value: 5 });
    if (noise === normal) add(`pairs for a no-op, ${name}`, '', column(results, 'pairs'));
  }
  for (const [name, noise] of CONTINUOUS) {
    const results = submits(noise, GAIN);
    add(`gain accepted, ${name}`, '%', column(results, 'accepted'), { relation: '>=', value: 85 });
    if (noise === normal) add(`pairs for a gain, ${name}`, '', column(results, 'pairs'));
  }
  const again = submits(normal, GAIN, true);
  add('gain accepted after a rejection, normal', '%', column(again, 'accepted'));
  add('pairs for a gain after a rejection, normal', '', column(again, 'pairs'));
  add('gain a third that size accepted, normal', '%', column(submits(normal, GAIN / 3), 'accepted'));
  add('pairs for a gain, deterministic', '', column(submits(none, 1), 'pairs'), { relation: '=', value: 3 });

  for (const [name, noise] of NOISES) {
    const results = each(noise, (policy, world) => simulateClimbs(policy, world, climbs));
    const climb = `climb of ${SUBMITS_PER_CLIMB} no-ops`;
    add(`${climb} accepts one, ${name}`, '%', column(results, 'accepted'), { relation: '<=', value: 15 });
    add(`${climb} confirms a gain, ${name}`, '%', column(results, 'confirmed'), { relation: '<=', value: 1 });
    if (noise === normal) add(`runs a submit in such a climb, ${name}`, '', column(results, 'runs'));
  }

  const lopsided = (candidateNoise: Noise, effect: number) =>
    each(
      none,
      ({ settings }, world) => simulateSubmits(settings, { ...world, candidateNoise }, effect, trials).accepted,
    );
  add('rare large loss accepted', '%', lopsided(rareLoss, 1));
  add('no-op with skewed gains accepted', '%', lopsided(skewed, 0));
  return rows;
}

export function missesTarget({ figures: [figure = Number.NaN], target }: Row): boolean {
  if (!target) return false;
  const met = { '<=': figure <= target.value, '>=': figure >= target.value, '=': figure === target.value };
  return !met[target.relation];
}

function column<Key extends string>(results: Record<Key, number>[], key: Key): number[] {
  return results.map((result) => result[key]);
}
