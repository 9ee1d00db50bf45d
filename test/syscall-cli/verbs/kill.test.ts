import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

test('kill asks the kernel at once, and needs a job’s id', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  expect(await repo.refused('kill')).toContain('history');
  expect(await repo.refused('kill', 'wide')).toContain('such as 1-wide');
  const [said, request] = await Promise.all([repo.ok('kill', '2-lr@7'), kernel.answer(true, 'Ending 1 job.')]);
  expect([said, request]).toMatchObject(['Ending 1 job.\n', { type: 'kill', job: '2-lr@7' }]);
});
