import { expect, test } from 'vitest';
import { scratch, standInKernel } from '../scratch.js';

test('status shows what is staged and what is left, as text and as JSON', async () => {
  const repo = scratch();
  standInKernel(repo, { left: { launches: 7 } });
  const launches = [{ name: 'a', argv: ['echo', 'x y'], env: { A: '1' } }];
  repo.write('.autoresearch/request.json', { launches, note: '\x1b[31mred' });
  const text = await repo.ok('status');
  expect(text).toContain("a (up to 30 min): echo 'x y'\n    env: A=1\nNote:\n  red\n");
  expect(text).toMatch(/launches +7 of 8/);
  const json = JSON.parse(await repo.ok('status', '--json'));
  expect(json).toMatchObject({ launches, open: true, left: { launches: 7, usd: null } });
});

test('a damaged budget.json stops neither staging nor status', async () => {
  const repo = scratch();
  repo.write('.autoresearch/budget.json', '{"budget": ');
  await repo.ok('launch', '--name', 'a', '--', 'true');
  expect(await repo.ok('status')).toContain('1 launch');
});
