const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.round(share * (samples.length - 1))];
const brief = (value) => Number(value.toPrecision(3)).toLocaleString('en');

export const median = (samples) => quantile(samples, 0.5);

/** The median, and the first and third quartiles. */
export function spread(samples, unit = 'ms') {
  return `${brief(median(samples))} ${unit} (${brief(quantile(samples, 0.25))}–${brief(quantile(samples, 0.75))})`;
}

export function timeMs(act) {
  const start = performance.now();
  act();
  return performance.now() - start;
}

/** Times each of several acts so many times. They take turns, so that a slow moment is slow for all. */
export function interleaved(times, ...acts) {
  const rounds = Array.from({ length: times + 1 }, (_, round) => acts.map((act) => timeMs(() => act(round))));
  return acts.map((_, index) => rounds.slice(1).map((round) => round[index]));
}

/** A row that compares Belay's samples with a reference's. */
export function versus(what, belay, name, reference, most, unit = 'ms') {
  return {
    what,
    belay: spread(belay, unit),
    reference: `${name}: ${spread(reference, unit)}`,
    value: median(belay) / median(reference),
    most,
  };
}
