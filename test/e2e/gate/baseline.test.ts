import { expect, test } from 'vitest';
import { gated } from './gated.js';

test.concurrent.for([
  ['fails', { command: 'echo "no module named torch" >&2; exit 3' }, /exit code 3.*no module named torch/s],
  ['prints another metric', { command: 'echo "val_loss: 1"' }, /"loss".*val_loss: 1/s],
  ['lacks a name that require has', { require: { vram: '< 9' } }, /"vram" is missing.*loss: 10/s],
])('a benchmark that %s stops the climb before the first turn, and shows its output', async ([, benchmark, shown]) => {
  const user = gated({ benchmark });
  const climb = await user.run();
  expect([climb.code, climb.events('turn-started'), user.git('branch', '--list', 'belay/*')]).toEqual([1, [], '']);
  expect(climb.stdout + climb.stderr).toMatch(shown);
});

test.concurrent('a budget too small for the last gate and the final measurement is refused before the first turn', async () => {
  const climb = await gated({
    benchmark: { command: 'sleep 0.1; echo loss=1', max_pairs: 500 },
    config: { budget: { job_minutes: 2 } },
  }).run();
  expect([climb.code, climb.events('turn-started')]).toEqual([1, []]);
  expect(climb.events('climb-ended')[0].reason).toMatch(/budget is too small.*job_minutes.*Lower max_pairs/);
});
