import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../scratch.js';

test('cancel discards one launch by name, or all that is staged', async () => {
  const repo = scratch();
  const [a, b] = ['a', 'b'].map((name) => ({ name, argv: ['true'] }));
  repo.write('.autoresearch/request.json', { launches: [a, b], note: 'keep' });
  expect(await repo.refused('cancel', 'c')).toContain('Choose from a, b.');
  await repo.ok('cancel', 'a');
  expect(repo.read('request.json')).toEqual({ launches: [b], note: 'keep' });
  await repo.ok('cancel');
  expect(await repo.ok('status')).toContain('Nothing is staged.');
});

test.each([
  ['cut short', (repo) => repo.write('.autoresearch/request.json', '{"launches": [')],
  ['of the wrong shape', (repo) => repo.write('.autoresearch/request.json', { launches: [{ name: 'a' }] })],
  ['a folder', (repo) => mkdirSync(repo.inChannel('request.json'))],
  ['a FIFO', (repo) => repo.sh('mkfifo .autoresearch/request.json')],
])('cancel mends a request.json that is %s', async (_, damage) => {
  const repo = scratch();
  await damage(repo);
  expect(await repo.run('sleep')).toMatchObject({ code: 2, stderr: expect.stringMatching(/damaged.*syscall cancel/) });
  await repo.ok('cancel');
  await repo.ok('note', 'again');
});

test('cancel --submit discards the submit alone', async () => {
  const repo = scratch();
  const rest = { launches: [{ name: 'a', argv: ['true'] }], note: 'keep' };
  repo.write('.autoresearch/request.json', { ...rest, submit: { message: 'm' } });
  await repo.ok('cancel', '--submit');
  expect(repo.read('request.json')).toEqual(rest);
});

test('cancel --submit with a name that is not staged changes nothing', async () => {
  const repo = scratch();
  repo.write('.autoresearch/request.json', { launches: [], submit: { message: 'm' } });
  await repo.refused('cancel', '--submit', 'c');
});
