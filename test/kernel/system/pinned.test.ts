import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Pinned, Unfit } from '../../../kernel/system/pinned.ts';
import { scratchFolder, writeFiles } from '../../e2e/harness.js';

function hostile() {
  const [inside, outside] = [scratchFolder(), scratchFolder()];
  writeFiles(outside, { file: 'outside' });
  writeFiles(inside, {
    file: 'inside',
    'folder/file': 'inside',
    link: { link: `${outside}/file` },
    away: { link: outside },
  });
  fs.linkSync(join(outside, 'file'), join(inside, 'hard'));
  execFileSync('mkfifo', [join(inside, 'fifo')]);
  return { inside, outside };
}

test.for([
  ['link', 'is a symbolic link'],
  ['hard', 'is a hard link'],
  ['fifo', 'is a FIFO'],
  ['folder', 'is a folder'],
  ['absent', 'is missing'],
  ['away/file', 'is not a plain name'],
  ['..', 'is not a plain name'],
  ['nul\0', 'is not a plain name'],
  ['x'.repeat(256), 'has too long a name'],
])('a read of %j is refused: it %s', ([name, message]) => {
  using folder = Pinned.open(hostile().inside);
  expect(() => folder.read(name, 100)).toThrow(new Unfit(message));
});

test('a read takes a file up to its cap, and none beyond', () => {
  using folder = Pinned.open(hostile().inside);
  expect(folder.read('file', 6).toString()).toBe('inside');
  expect(() => folder.read('file', 5)).toThrow(/too large/);
});

test('a folder that is swapped for a link after it was pinned redirects nothing', () => {
  const { inside, outside } = hostile();
  const path = join(inside, 'folder');
  using folder = Pinned.open(path);
  fs.renameSync(path, join(inside, 'moved'));
  fs.symlinkSync(outside, path);
  folder.replace('new', 'x');
  expect([folder.read('file', 100).toString(), folder.isAt(path)]).toEqual(['inside', false]);
  expect(fs.readdirSync(outside)).toEqual(['file']);
});

test('a write replaces whatever had the name, and goes through none of it', () => {
  const { inside, outside } = hostile();
  using folder = Pinned.open(inside);
  expect(() => folder.makeFolder(['away', 'below'], { evict: false })).toThrow('is a symbolic link');
  folder.makeFolder(['away', 'below'], { evict: true })[Symbol.dispose]();
  for (const name of ['link', 'hard', 'fifo', 'folder']) {
    folder.replace(name, 'new');
    expect(folder.read(name, 100).toString()).toBe('new');
  }
  expect([fs.readdirSync(outside), fs.readFileSync(join(outside, 'file'), 'utf8')]).toEqual([['file'], 'outside']);
});

test('a locked folder is reclaimed, but not through a link', () => {
  const { inside, outside } = hostile();
  for (const path of [join(inside, 'folder'), inside, outside]) fs.chmodSync(path, 0);
  using folder = Pinned.reclaim(inside);
  using below = folder.makeFolder(['folder'], { evict: false });
  expect(below.read('file', 100).toString()).toBe('inside');
  expect(() => Pinned.reclaim(join(inside, 'away'))).toThrow('is a symbolic link');
  expect([inside, join(inside, 'folder'), outside].map((path) => fs.statSync(path).mode & 0o777)).toEqual([
    0o700, 0o700, 0,
  ]);
});

test('a draft that is not committed leaves nothing, and refusals leave no descriptor open', () => {
  const { inside } = hostile();
  using folder = Pinned.open(inside);
  const facts = () => [fs.readdirSync(inside), fs.readdirSync('/proc/self/fd').length];
  const before = facts();
  folder.draft('new')[Symbol.dispose]();
  expect(() => folder.file('fifo')).toThrow(Unfit);
  expect(() => folder.folder('folder', 'absent')).toThrow(Unfit);
  expect(facts()).toEqual(before);
});
