import { mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fastClock, scratch, standInKernel } from '../scratch.js';

const BEAT = `fs.writeFileSync(channel + 'heartbeat', String(Math.floor(elapsedMs / 2000)))`;
const staged = { launches: [{ name: 'a', argv: ['true'] }] };

/** A sleep that no kernel has answered. */
async function unanswered() {
  const repo = scratch();
  const kernel = standInKernel(repo);
  repo.write('.autoresearch/request.json', staged);
  expect(await repo.runWith({ preload: fastClock() }, 'sleep')).toMatchObject({ code: 75, stdout: '' });
  expect(repo.read('request.json')).toEqual(staged);
  return { repo, kernel, id: repo.read('syscall.json').id };
}

test('a silent kernel gives exit 75, and the same request keeps its id when sent again', async () => {
  const { repo, kernel, id } = await unanswered();
  rmSync(repo.inChannel('syscall.json'));
  const [, request] = await Promise.all([repo.ok('sleep'), kernel.answer(true, 'Started.')]);
  expect(request.id).toBe(id);
});

test('an answer that came after the tool gave up is found, and nothing is sent twice', async () => {
  const { repo, kernel } = await unanswered();
  await kernel.answer(true, 'Started late.');
  expect(await repo.ok('sleep')).toContain('Started late.');
  expect([repo.read('request.json'), repo.read('syscall.json')]).toEqual([undefined, undefined]);
});

test.each([
  ['a changed request', ({ repo }) => repo.ok('note', 'more')],
  ['the same request in a later turn', ({ kernel }) => kernel.update({ turn: 2 })],
])('%s gets a new id', async (_, change) => {
  const { repo, kernel, id } = await unanswered();
  await change({ repo, kernel });
  await repo.runWith({ preload: fastClock() }, 'sleep');
  expect(repo.read('syscall.json').id).not.toBe(id);
});

test('the tool waits for a slow kernel for as long as its heart beats', async () => {
  const repo = scratch();
  standInKernel(repo);
  const preload = fastClock(`${BEAT};
    const { id } = JSON.parse(fs.readFileSync(channel + 'syscall.json'));
    if (elapsedMs > 45000) fs.writeFileSync(channel + 'answer.json', JSON.stringify({ id, ok: true, reason: 'At last.' }))`);
  expect(await repo.runWith({ preload }, 'sleep')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('At last.'),
  });
});

test('a request that vanished is not waited for without end', async () => {
  const repo = scratch();
  standInKernel(repo);
  const preload = fastClock(`${BEAT}; fs.rmSync(channel + 'syscall.json', { force: true })`);
  expect(await repo.runWith({ preload }, 'sleep')).toMatchObject({ code: 75 });
});

test('a folder in the place of syscall.json is named, with the way to remove it', async () => {
  const repo = scratch();
  mkdirSync(repo.inChannel('syscall.json'));
  expect(await repo.run('sleep')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not a regular file.*rm -r/),
  });
});
