import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

test('restore asks the kernel at once, passes on its answer, and keeps what is staged', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  const staged = { launches: [], note: 'keep' };
  repo.write('.autoresearch/request.json', staged);
  const [why, asked] = await Promise.all([repo.refused('restore', '1-a'), kernel.answer(false, 'There is no job.')]);
  expect([why, asked]).toMatchObject([expect.stringContaining('There is no job.'), { type: 'restore', job: '1-a' }]);
  const [said, request] = await Promise.all([repo.ok('restore'), kernel.answer(true, 'The tree is now best.')]);
  expect([said, request.job, repo.read('request.json')]).toEqual(['The tree is now best.\n', undefined, staged]);
});

test('restore refuses a name that is no job’s id', async () => {
  const repo = scratch();
  standInKernel(repo);
  expect(await repo.refused('restore', 'wide')).toContain('such as 1-wide');
});
