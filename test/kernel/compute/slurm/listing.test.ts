import { expect, onTestFinished, test, vi } from 'vitest';
import { Listing } from '../../../../kernel/compute/slurm/listing.ts';

test('calls grow rarer while nothing happens, and a controller that fails is not hurried', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let code = 0;
  const listing = new Listing({ call: async () => ({ code, stdout: Buffer.from(''), stderr: 'no contact' }) });
  const pause = async (meanwhile = () => {}) => {
    await listing.refresh(['job']);
    meanwhile();
    let seconds = 0;
    for (; !listing.isDue; seconds++) vi.advanceTimersByTime(1000);
    return seconds;
  };
  const pauses = [];
  while (pauses.length < 8) pauses.push(await pause());
  expect(pauses).toEqual([3, 5, 7, 11, 16, 23, 30, 30]);
  expect([
    listing.rowsOf('job', 0, 0),
    listing.rowsOf('job', 0, performance.now()),
    listing.rowsOf('new', 0, 0),
  ]).toEqual([[], undefined, undefined]);
  code = 1;
  expect(await pause(() => listing.hurry())).toBe(30);
  expect(listing.rowsOf('job', 0, 0)).toBeUndefined();
  code = 0;
  expect(await pause(() => listing.hurry())).toBe(2);
});
