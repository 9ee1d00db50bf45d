import { expect, test } from 'vitest';
import { scratch } from '../scratch.js';

test('notes add up, and may start with a dash', async () => {
  const repo = scratch();
  await repo.ok('note', '- first');
  await repo.ok('note', '--lr', 'was', 'high');
  await repo.ok('note', '--', '--help');
  expect(repo.read('request.json').note).toBe('- first\n--lr was high\n--help');
});

test('an empty note is refused, and so is one that makes the sum too long', async () => {
  const repo = scratch();
  expect(await repo.refused('note')).toContain('note needs a text');
  await repo.ok('note', '😀'.repeat(8000));
  expect(await repo.refused('note', 'x')).toContain('at most 8000 characters, got 8002');
});
