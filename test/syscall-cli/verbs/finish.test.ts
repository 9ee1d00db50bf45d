import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

const staged = { launches: [{ name: 'a', argv: ['true'] }], note: 'done' };

test('finish carries the note and a report from the working folder', async () => {
  const repo = scratch();
  repo.write('.autoresearch/request.json', staged);
  const cwd = dirname(repo.write('docs/report.md', '# Found\n'));
  expect(await repo.runWith({ cwd }, 'finish', '--report', 'report.md')).toMatchObject({ code: 0 });
  expect(repo.read('syscall.json')).toMatchObject({ type: 'finish', launches: [], note: 'done', report: '# Found\n' });
});

test('finish drops staged launches only once it is accepted', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  repo.write('.autoresearch/request.json', staged);
  await Promise.all([repo.refused('finish'), kernel.answer(false, 'Not now.')]);
  const [said] = await Promise.all([repo.ok('finish'), kernel.answer(true, 'The climb is finishing.')]);
  expect(said).toContain('Dropped 1 staged launch: a.');
  expect(repo.read('request.json')).toBeUndefined();
});

test('a report that is missing, no regular file or too long is refused', async () => {
  const repo = scratch();
  repo.write('long.md', 'x'.repeat(64_001));
  await repo.sh('mkfifo pipe');
  expect(await repo.refused('finish', '--report', 'none.md')).toContain('does not exist');
  expect(await repo.refused('finish', '--report', 'pipe')).toContain('is not a regular file');
  expect(await repo.refused('finish', '--report', 'long.md')).toContain('--report must be at most 64000 characters');
});
