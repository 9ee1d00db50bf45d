import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

const staged = { launches: [{ name: 'a', argv: ['true'] }], note: 'hello' };

test('with no kernel, sleep commits and returns, each time with a fresh id', async () => {
  const repo = scratch();
  repo.write('.autoresearch/request.json', staged);
  await repo.ok('sleep');
  const first = repo.read('syscall.json');
  expect(first).toEqual({ abi: 1, id: expect.any(String), type: 'sleep', ...staged });
  await repo.ok('sleep');
  expect(repo.read('syscall.json')).toEqual({ abi: 1, id: expect.any(String), type: 'sleep', launches: [] });
  expect(repo.read('syscall.json').id).not.toBe(first.id);
});

test('an accepted sleep clears what was staged and closes the turn', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  repo.write('.autoresearch/request.json', staged);
  repo.write('.autoresearch/answer.json', { id: 'earlier', ok: false, reason: 'not for this request' });
  const [said] = await Promise.all([repo.ok('sleep'), kernel.answer(true, 'Started 1-a.')]);
  expect(said).toMatch(/^Started 1-a\.\nEnd your turn now/);
  expect(repo.read('request.json')).toBeUndefined();
  for (const words of [['launch', '--name', 'b', '--', 'true'], ['note', 'x'], ['sleep'], ['finish']]) {
    expect(await repo.refused(...words)).toContain('This turn is over');
  }
  expect(await repo.ok('status')).toContain('This turn is over');
  await repo.ok('history');
});

test('a refused sleep keeps what was staged, and the next one is a new request', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  repo.write('.autoresearch/request.json', staged);
  const [reason, first] = await Promise.all([repo.refused('sleep'), kernel.answer(false, 'No launches are left.')]);
  expect(reason).toContain('No launches are left.');
  const [, second] = await Promise.all([repo.ok('sleep'), kernel.answer(true, 'Started.')]);
  expect(second).toMatchObject(staged);
  expect(second.id).not.toBe(first.id);
});

test('--wake goes into the request, and takes only the three modes', async () => {
  const repo = scratch();
  expect(await repo.refused('sleep', '--wake', 'first')).toContain('all, any, failure');
  await repo.ok('sleep', '--wake', 'failure');
  expect(repo.read('syscall.json')).toMatchObject({ type: 'sleep', wake: 'failure' });
});
