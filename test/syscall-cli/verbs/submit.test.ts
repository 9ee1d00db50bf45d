import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

test('submit stages one message, which status shows and sleep carries', async () => {
  const repo = scratch();
  expect(await repo.refused('submit')).toContain('--message is required');
  expect(await repo.refused('submit', '--message', ' ')).toContain('--message must not be empty');
  await repo.ok('submit', '--message', 'wider layers');
  expect(await repo.refused('submit', '--message', 'again')).toContain('cancel --submit');
  expect(await repo.ok('status')).toContain('wider layers');
  await repo.ok('sleep');
  expect(repo.read('syscall.json')).toMatchObject({ type: 'sleep', launches: [], submit: { message: 'wider layers' } });
});

test('without a benchmark, submit and launch --benchmark are refused on the spot', async () => {
  const repo = scratch();
  standInKernel(repo, { benchmark: null });
  expect(await repo.refused('submit', '--message', 'm')).toContain('no benchmark');
  expect(await repo.refused('launch', '--name', 'a', '--benchmark')).toContain('no benchmark');
});
