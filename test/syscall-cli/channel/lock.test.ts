import { expect, test } from 'vitest';
import { fastClock, scratch, standInKernel } from '../scratch.js';

test('twenty launches at once lose none', async () => {
  const repo = scratch();
  const names = Array.from({ length: 20 }, (_, index) => `n${index}`);
  await Promise.all(names.map((name) => repo.ok('launch', '--name', name, '--', 'true')));
  const staged = repo.read('request.json').launches.map(({ name }) => name);
  expect(staged.sort()).toEqual(names.sort());
});

test('of two sleeps at once, only one is sent', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  const [first, second] = await Promise.all([repo.run('sleep'), repo.run('sleep'), kernel.answer(true, 'Asleep.')]);
  expect([first.code, second.code].sort()).toEqual([0, 2]);
  expect(repo.read('syscall.json')).toBeUndefined();
});

test.each([
  ['with', ''],
  ['without', 'delete process.binding;'],
])('%s process.binding, the wait for the lock ends, and a killed holder leaves none behind', async (_, prelude) => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  const holder = repo.run('sleep');
  await kernel.request();
  const blocked = await repo.runWith({ preload: prelude + fastClock() }, 'note', 'blocked');
  expect(blocked).toMatchObject({ code: 75, stderr: expect.stringContaining('Another call') });
  await repo.ok('status');
  holder.child.kill('SIGKILL');
  await holder;
  expect(await repo.runWith({ preload: prelude }, 'note', 'free')).toMatchObject({ code: 0 });
  expect(repo.read('request.json').note).toBe('free');
});
