// The scripted author's method: coordinate descent, one step a sleep. A pure function of the results so far.

const round = (value) => Number(value.toPrecision(3));

/** Each step varies the best settings so far. Its name starts the names of its launches. */
const STEPS = [
  // The first variant changes nothing: it is the baseline.
  { name: 'order', vary: ({ order }) => [0, 1, 2, 3].map((more) => ({ order: order + more })) },
  // Exclusion mends what long contexts get wrong, so it may move the best order.
  { name: 'exclusion', vary: ({ order }) => [-1, 0, 1].map((more) => ({ exclusion: true, order: order + more })) },
  // Discount and smoothing do the same work, so more of one calls for less of the other.
  {
    name: 'discount',
    vary: ({ discount, smoothing }) =>
      [2, 4, 8].map((by) => ({ discount: round(1 - (1 - discount) / by), smoothing: round(smoothing / by) })),
  },
  { name: 'smoothing', vary: ({ smoothing }) => [0.25, 0.5, 2].map((by) => ({ smoothing: round(smoothing * by) })) },
  { name: 'adaptation', vary: ({ adaptation }) => [1, 1.5, 3].map((more) => ({ adaptation: adaptation + more })) },
  // Steps this small gain less than the seeds differ: the winner may only have suited seed 0.
  { name: 'polish', vary: ({ adaptation }) => [0.25, 0.5, 0.75].map((more) => ({ adaptation: adaptation + more })) },
];

/**
 * Where the search stands. A trial is `{ name, settings, bits }`, with null for the last two if its job failed.
 * `done` has each finished step with the best trial before and after it; `next` is missing once all are done.
 */
export function search(trials) {
  const done = [];
  let best = trials.find(({ name, bits }) => name === launchName(STEPS[0], 0) && bits !== null);
  for (const step of STEPS) {
    const own = trials.filter(({ name }) => name.startsWith(`${step.name}-`));
    if (own.length === 0) return { done, best, next: step };
    const before = best;
    for (const trial of own) if (trial.bits !== null && trial.bits < best?.bits) best = trial;
    done.push({ name: step.name, before, after: best });
  }
  return { done, best };
}

export function launchName(step, index) {
  return `${step.name}-${'abcd'[index]}`;
}
