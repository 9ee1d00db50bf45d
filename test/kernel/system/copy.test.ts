import { createHash, randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyPath } from '../../../kernel/system/copy.ts';
import { Pinned } from '../../../kernel/system/pinned.ts';
import { scratchFolder, writeFiles } from '../../e2e/harness.js';

async function copy(files, path, limits = {}, target = scratchFolder()) {
  const source = scratchFolder();
  writeFiles(source, files);
  using from = Pinned.open(source);
  using to = Pinned.open(target);
  const copied = await copyPath(from, to, path, { bytes: 1e7, files: 100, depth: 8, label: 'the limit', ...limits });
  return { copied, target };
}

test('a file of several pieces crosses whole, with its hash and without setuid', async () => {
  const data = randomBytes(2_500_000);
  const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
  const { copied, target } = await copy({ 'a/b': { text: data, mode: 0o4700 } }, 'a/b');
  expect(copied).toEqual([{ path: 'a/b', bytes: data.length, sha256: sha256(data) }]);
  expect(sha256(fs.readFileSync(join(target, 'a/b')))).toBe(sha256(data));
  expect(fs.statSync(join(target, 'a/b')).mode & 0o7777).toBe(0o700);
});

test('what is too large, too deep or a link is reported, and the rest crosses', async () => {
  const files = { 'd/a': '123', 'd/b': '123', 'd/c': '12', 'd/e/f/g': '', 'd/link': { link: 'a' } };
  expect((await copy(files, 'd', { bytes: 5, depth: 2 })).copied).toMatchObject([
    { path: 'd/a', bytes: 3 },
    { path: 'd/b', error: expect.stringContaining('the limit') },
    { path: 'd/c', bytes: 2 },
    { path: 'd/e/f', error: expect.stringContaining('deep') },
    { path: 'd/link', error: 'is a symbolic link' },
  ]);
});

test('a folder with too many files is cut off with one report', async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`d/${index}`, '']));
  const { copied, target } = await copy(files, 'd', { files: 5 });
  expect(copied.filter(({ error }) => error)).toMatchObject([{ error: expect.stringContaining('too many') }]);
  expect(fs.readdirSync(join(target, 'd'))).toHaveLength(4);
});

test('a link in the target makes way, and is not written through', async () => {
  const [target, outside] = [scratchFolder(), scratchFolder()];
  writeFiles(target, { d: { link: outside } });
  await copy({ 'd/file': 'x' }, 'd/file', {}, target);
  expect([fs.readdirSync(join(target, 'd')), fs.readdirSync(outside)]).toEqual([['file'], []]);
});
