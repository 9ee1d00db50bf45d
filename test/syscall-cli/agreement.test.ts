import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkRequest } from '../../shared/request.ts';
import { scratch } from './scratch.js';

const SEED = 20_240;

/** Whatever can be an argument of a process. */
const word = fc.oneof(
  fc.string({ unit: 'binary' }).filter((text) => !text.includes('\0')),
  fc.string(),
  fc.constantFrom('', '--', '--help', '-h', '--name', '--env-file=none', '$HOME', 'a\nb', "'", '\\', '&&', 'A=1'),
);
const mostly = (good, bad) => fc.oneof({ arbitrary: good, weight: 6 }, { arbitrary: bad, weight: 1 });

const path = mostly(
  fc.stringMatching(/^[a-z ]{1,5}(\/[a-z~.]{1,4})?$/),
  fc.oneof(word, fc.constantFrom('/a', 'a/', 'a//b', '../a', '.', '~a', 'a\\b', 'a'.repeat(1025))),
);
const variable = mostly(fc.stringMatching(/^[A-Z_]\w{0,5}$/), fc.constantFrom('', '1A', 'A-B', 'constructor'));
const launches = fc.record(
  {
    name: mostly(fc.stringMatching(/^[a-z0-9][a-z0-9._-]{0,47}$/), fc.oneof(word, fc.constant('a'.repeat(49)))),
    // No shell syntax in the program: there the tool is stricter than the kernel, on purpose.
    argv: fc
      .tuple(mostly(fc.stringMatching(/^[\w./-]{1,8}$/), fc.constant('')), fc.array(word, { maxLength: 3 }))
      .map((parts) => parts.flat()),
    minutes: mostly(fc.double({ min: Number.MIN_VALUE, noNaN: true }), fc.constantFrom(0, -1, Number.NaN, Infinity)),
    artifacts: mostly(fc.array(path, { minLength: 1, maxLength: 2 }), fc.constant(Array(33).fill('a'))),
    env: fc.dictionary(variable, word, { minKeys: 1, maxKeys: 2 }),
    why: mostly(word, fc.constantFrom('x'.repeat(8000), 'x'.repeat(8001))),
  },
  { requiredKeys: ['name', 'argv'] },
);

function commandLine({ argv, artifacts = [], env = {}, ...single }) {
  return [
    ...Object.entries(single).map(([flag, value]) => `--${flag}=${value}`),
    ...artifacts.map((artifact) => `--artifact=${artifact}`),
    ...Object.entries(env).map(([name, value]) => `--env=${name}=${value}`),
    '--',
    ...argv,
  ];
}

test('the tool accepts exactly the launches that the kernel accepts, and stages them as given', async () => {
  const verdicts = new Set();
  const property = fc.asyncProperty(launches, async (launch) => {
    const repo = scratch();
    const { ok } = checkRequest({ type: 'sleep', launches: [launch] });
    verdicts.add(ok);
    expect((await repo.run('launch', ...commandLine(launch))).code).toBe(ok ? 0 : 2);
    expect(repo.read('request.json')).toEqual(ok ? { launches: [launch] } : undefined);
  });
  await fc.assert(property, { seed: SEED, numRuns: 60 });
  expect(verdicts.size).toBe(2);
});

test('any argv arrives unchanged in syscall.json', async () => {
  const repo = scratch();
  const property = fc.asyncProperty(fc.array(word, { maxLength: 60, size: 'max' }), async (words) => {
    await repo.ok('launch', '--name', 'a', '--', 'program', ...words);
    await repo.ok('sleep');
    const request = repo.read('syscall.json');
    expect(request.launches).toEqual([{ name: 'a', argv: ['program', ...words] }]);
    expect(checkRequest(request).ok).toBe(true);
  });
  await fc.assert(property, { seed: SEED, numRuns: 10 });
});
