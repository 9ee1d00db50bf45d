import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

test('learned sends a finding at once, and refuses an empty or oversized one', async () => {
  const repo = scratch();
  const kernel = standInKernel(repo);
  await repo.refused('learned', ' ');
  expect(await repo.refused('learned', 'x'.repeat(8001))).toContain('8000');
  const [, request] = await Promise.all([repo.ok('learned', 'wide', 'wins'), kernel.answer(true, 'Recorded.')]);
  expect(request).toMatchObject({ type: 'learned', text: 'wide wins' });
});
