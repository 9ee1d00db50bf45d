import { expect, test } from 'vitest';
import { project, sleepOn } from './harness.js';

const lasting = (minutes) => ({ sh: 'true', minutes });

test.concurrent('launches, job minutes and the longest job are enforced, each request as a whole', async () => {
  const first = [
    sleepOn({ a: lasting(1), b: lasting(1), c: lasting(1), d: lasting(1) }),
    sleepOn({ a: lasting(1), long: lasting(7) }),
    sleepOn({ a: lasting(6), b: lasting(5) }),
    sleepOn({ a: lasting(6), b: lasting(4) }),
  ];
  const second = [sleepOn({ a: lasting(1), b: lasting(1) }), sleepOn({ refunded: lasting(6) })];
  const budget = { launches: 3, job_minutes: 10, max_job_minutes: 6 };
  const climb = await project({ turns: [first.join('\n'), second.join('\n')], config: { budget } }).run();
  const meters = climb.answers().map(({ ok, reason }) => ok || /max_job_minutes|job_minutes|launches/.exec(reason)[0]);
  expect(meters).toEqual(['launches', 'max_job_minutes', 'job_minutes', true, 'launches', true, true]);
  const status = await climb.status();
  expect(status.jobs.map(({ id }) => id)).toEqual(['1-a', '1-b', '2-refunded']);
  expect(status.budget).toMatchObject({ launches: { used: 3, limit: 3 }, sleeps: { used: 2 } });
  expect(status.budget.job_minutes.used).toBeCloseTo(
    status.jobs.reduce((sum, job) => sum + job.seconds / 60, 0),
    4,
  );
});

test.concurrent('an author that sleeps past its sleeps ends out of budget, which is exit code 0', async () => {
  const climb = await project({ turns: sleepOn(), config: { budget: { sleeps: 2 } } }).run();
  expect(climb.code).toBe(0);
  expect(await climb.status()).toMatchObject({ outcome: 'out-of-budget', turns: 5, budget: { sleeps: { used: 2 } } });
});

test.concurrent('the tool exits 2 on the kernel’s refusal, keeps what was staged, and can still finish', async () => {
  const turn = `syscall launch --name a -- true; syscall sleep 2>"$HOME/why"; echo $? >"$HOME/code"
    cp "$channel/request.json" "$HOME/staged"; syscall cancel; syscall finish`;
  const climb = await project({ turns: [turn], config: { budget: { sleeps: 0 } } }).run();
  expect([climb.homeFile('code'), climb.homeFile('why')]).toEqual(['2\n', expect.stringContaining('sleeps')]);
  expect(JSON.parse(climb.homeFile('staged')).launches).toMatchObject([{ name: 'a' }]);
  expect(await climb.status()).toMatchObject({ outcome: 'finished', turns: 1, jobs: [] });
});

test.concurrent.for([
  ['a turn', 'sleep 100'],
  ['a job', sleepOn({ a: 'sleep 100' })],
])('hours are a deadline during %s', async ([, turn]) => {
  const climb = await project({ turns: turn, config: { budget: { hours: 3 / 3600 } } }).run();
  const { outcome, jobs, budget } = await climb.status();
  expect([climb.code, outcome]).toEqual([0, 'out-of-budget']);
  expect(jobs.filter(({ state }) => state !== 'cancelled')).toEqual([]);
  expect(climb.events('turn-started').length).toBeLessThan(2);
  expect(budget.hours.used).toBeGreaterThanOrEqual(budget.hours.limit);
});
