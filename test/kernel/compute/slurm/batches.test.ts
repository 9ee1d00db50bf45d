import { expect, test } from 'vitest';
import { arrayLimitOf, nextBatches } from '../../../../kernel/compute/slurm/batches.ts';
import { requestOf } from '../../../../kernel/compute/slurm/request.ts';

const sweep = (tasks, concurrency) =>
  Array.from({ length: tasks }, (_, index) => ({ id: `s@${index}`, sweep: { id: 's', index, concurrency } }));
const sizes = (jobs, sent, most) =>
  nextBatches(jobs.slice(sent), jobs.slice(0, sent), most).map(({ length }) => length);

test('a sweep is split at the limit, and a further array waits only if it could exceed the concurrency', () => {
  expect(sizes([...sweep(1000, 4), { id: 'plain' }], 0, 1001)).toEqual([1000, 1]);
  expect(sizes(sweep(10, Infinity), 8, 8)).toEqual([2]);
  expect(sizes(sweep(10, 4), 8, 8)).toEqual([]);
  expect(sizes(sweep(4, 4), 2, 8)).toEqual([2]);
  expect([1, 2].map((sent) => sizes(sweep(5, 2), sent, 0))).toEqual([[1], []]);
});

test("the limit is the lower of the site's two", () => {
  expect(arrayLimitOf('MaxArraySize            = 1001\nSchedulerParameters     = defer,max_array_tasks=200\n')).toBe(
    200,
  );
  expect(arrayLimitOf('MaxArraySize            = 0\n')).toBe(0);
});

test("each key becomes an option, after the operator's own", () => {
  const slurm = {
    partition: 'p',
    account: 'a',
    qos: 'q',
    cpus: 4,
    memory_gb: 1.5,
    gpu_type: 'a100',
    extra_args: ['--time=1'],
  };
  expect(requestOf(slurm, { gpus: 2, seconds: 61 }).join(' ')).toMatch(
    /^--time=1 --partition=p --account=a --qos=q --cpus-per-task=4 --mem=1536M --gres=gpu:a100:2 --time=7 /,
  );
});
