import { expect, test } from 'vitest';
import { scratch } from '../scratch.js';

test.each([
  [`--name a -- 'python train.py --lr 3'`, { argv: ['python', 'train.py', '--lr', '3'] }],
  [`--name a -- "make && ./run 'x y' | tee log"`, { argv: ['sh', '-c', "make && ./run 'x y' | tee log"] }],
  [`--name a -- LR=3 TAG='x y' python train.py`, { argv: ['python', 'train.py'], env: { LR: '3', TAG: 'x y' } }],
  ['--name a --minutes 2 python train.py --name b', { argv: ['python', 'train.py', '--name', 'b'], minutes: 2 }],
  [`--env A=1 'LR=3 python train.py'`, { argv: ['python', 'train.py'], env: { A: '1', LR: '3' } }],
])('launch %s is refused with a corrected line that works', async (line, launch) => {
  const repo = scratch();
  const { code, stderr } = await repo.sh(`.autoresearch/syscall launch ${line}`);
  expect(code).toBe(2);
  expect(repo.read('request.json')).toBeUndefined();
  expect(await repo.sh(stderr.split('Try:\n')[1])).toMatchObject({ code: 0 });
  expect(repo.read('request.json').launches).toEqual([{ name: expect.any(String), ...launch }]);
});

test('a value that lacks its quotes is not taken for the command', async () => {
  const reason = await scratch().refused('launch', '--name', 'a', '--why', 'two', 'words', '--', 'true');
  expect(reason).toContain('did not expect "words" before --');
});

test('a program that exists may have a space in its path', async () => {
  const repo = scratch();
  repo.write('my tools/run', '#!/bin/sh\n', 0o755);
  await repo.ok('launch', '--name', 'a', '--', 'my tools/run');
});
