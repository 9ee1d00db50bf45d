// Random input rarely gets past a parser's first check, so the fuzz tests mostly damage what is valid.
import fc from 'fast-check';

/** `FUZZ=50 vitest run test/fuzz` tries fifty times as many inputs. */
const SCALE = Number(process.env.FUZZ ?? 1);

export function fuzz(runs, ...property) {
  fc.assert(fc.property(...property), { seed: 6, numRuns: runs * SCALE });
}

const piece = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.constantFrom('\n', '\0', ' ', '"', '\\', '[', ']', '{', '}', '=', '.', '-', '0', '1e999', '\x1b[2J', '__proto__'),
);

/** The bytes, with up to three stretches replaced. */
export function damaged(valid) {
  const edit = fc.tuple(fc.noBias(fc.nat(Buffer.byteLength(valid))), fc.constantFrom(0, 1, 1, 3, 40), piece);
  const apply = (bytes, [at, length, put]) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(put), bytes.subarray(at + length)]);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, Buffer.from(valid)));
}

/** The object, with one value at any depth replaced by one from `values`, or a key added beside it. */
export function reshaped(valid, values) {
  const pathsOf = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((path) => [key, ...path])])
      : [];
  const keys = fc.option(
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('constructor', '__proto__', '\x1b[2J')),
    { freq: 2 },
  );
  return fc.tuple(fc.constantFrom(...pathsOf(valid)), keys, values).map(([path, key, value]) => {
    const copy = structuredClone(valid);
    const parent = path.slice(0, -1).reduce((inner, step) => inner[step], copy);
    Object.defineProperty(parent, key ?? path.at(-1), { value, enumerable: true });
    return copy;
  });
}

/** What `act` returns, or the error of this class that it throws. Any other error fails the test. */
export function orError(Expected, act) {
  try {
    return act();
  } catch (error) {
    if (error instanceof Expected) return error;
    throw error;
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what no message may hold
export const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
