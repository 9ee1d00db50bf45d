import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyClimb, jobEvents } from '../../scripts/bench/journal.js';
import { project } from './harness.js';

test('the status of a long climb is the same with its cache, without it and with a damaged one', async () => {
  const user = project();
  const real = await user.run();
  const root = join(user.home, 'climbs/long');
  const journal = copyClimb(real.root, root, { until: 'workspace-prepared' });
  const cache = join(root, 'status.cache');
  const { status } = user.climb('long');
  // The second sleep's first job is still queued when the cache is made, with ended ones on both sides of it.
  const [accepted, started, ended, ...rest] = jobEvents(2, 60);
  const later = Array.from({ length: 20 }, (_, index) => jobEvents(index + 3, 50)).flat();
  journal.append([...jobEvents(1, 60), accepted, ...rest, ...later]);

  const first = await status();
  const saved = fs.readFileSync(cache);
  expect([first.jobs.length, first.jobs[60].state]).toEqual([1120, 'queued']);
  expect(await status()).toEqual(first);

  journal.append([started, ended, ...jobEvents(23, 1)]);
  const grown = await status();
  expect([grown.jobs.length, grown.jobs[60].state]).toEqual([1121, 'succeeded']);
  // It would have been written anew, had it not been used.
  expect(fs.readFileSync(cache).equals(saved)).toBe(true);
  const flipped = Buffer.from(saved.toString('latin1').replace('succeeded', 'cancelled'), 'latin1');
  for (const damaged of ['', saved.subarray(0, 5000), flipped]) {
    fs.writeFileSync(cache, damaged);
    expect(await status()).toEqual(grown);
  }

  const path = join(root, 'journal.jsonl');
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace('"exitCode":0', '"exitCode":1'));
  expect(await user.belay('status', 'long')).toMatchObject({ code: 1, stderr: expect.stringContaining('at line') });
  fs.rmSync(root, { recursive: true });
});
