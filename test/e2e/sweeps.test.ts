import { expect, test } from 'vitest';
import { awaitSignal, project, send, sleepOn } from './harness.js';

test.concurrent('a sweep costs one launch, keeps to its concurrency, and reports each task', async () => {
  const task = 'date +%s%N; sleep 0.1; date +%s%N; echo "loss: $((10 - SWEEP_INDEX))"; [ $SWEEP_INDEX != 1 ]';
  const climb = await project({
    turns: [`syscall launch --name lr --array 5 --concurrency 2 --minutes 1 -- sh -c '${task}'; syscall sleep`],
    config: {
      compute: { slots: 4 },
      benchmark: { command: 'echo loss: 20', metric: 'loss', direction: 'min', minutes: 1 },
      scope: { allow: ['*'] },
    },
  }).run();
  const { jobs, budget } = await climb.status();
  expect(jobs.map(({ id, state, metric }) => `${id} ${state} ${metric}`)).toEqual([
    '1-lr@0 succeeded 10',
    '1-lr@1 failed 9',
    '1-lr@2 succeeded 8',
    '1-lr@3 succeeded 7',
    '1-lr@4 succeeded 6',
  ]);
  expect(budget.launches.used).toBe(1);
  const spans = jobs.map(({ id }) => climb.resultFile(id).split('\n', 2).map(BigInt));
  for (const [at] of spans) expect(spans.filter(([from, to]) => from <= at && at < to).length).toBeLessThanOrEqual(2);
  expect(climb.prompt(2)).toMatch(/Sweep 1-lr: 4 succeeded, 1 failed\n\nMetric: best 6.*\n\n- 1-lr@4/);
});

test.concurrent('pinned launches run on their own edits, and restore brings one back', async () => {
  const launch = (name, flag = '') => `echo ${name} >file; syscall launch --name ${name} ${flag} -- cat file`;
  const climb = await project({
    turns: [
      [launch('a', '--pin'), launch('loose'), launch('b', '--pin --array 1'), 'echo last >file; syscall sleep'].join(
        '\n',
      ),
      `rm "$channel/answer.json"; ${sleepOn({ a: { sh: 'true', pin: true } })}
      for job in 1-a 1-b@0 1-b; do echo junk >file; syscall restore $job >/dev/null; cat file; done >"$HOME/restored"
      syscall finish`,
    ],
  }).run();
  expect(['1-a', '1-b@0', '1-loose'].map((job) => climb.resultFile(job))).toEqual(['a\n', 'b\n', 'last\n']);
  expect(climb.homeFile('restored')).toBe('a\nb\nb\n');
  expect(climb.answers()).toMatchObject([{ ok: false, reason: expect.stringContaining('No tree is pinned') }]);
});

test.concurrent('early wakes and kill deliver each result once', async () => {
  const jobs = {
    quick: 'true',
    good: awaitSignal('good'),
    bad: `${awaitSignal('bad')}; exit 3`,
    slow: { sh: `echo so far; ${awaitSignal('never')}`, array: 3, concurrency: 1 },
  };
  const kill = (job) => send({ type: 'kill', job });
  const user = project({
    signals: true,
    config: { compute: { slots: 4 } },
    turns: [
      sleepOn(jobs, { wake: 'any' }),
      [kill('1-quick'), kill('1-none'), kill('1-slow@2'), sleepOn({}, { wake: 'failure' })].join('\n'),
      [kill('1-slow'), sleepOn()].join('\n'),
    ],
  });
  const climb = await user.start();
  await climb.event('turn-ended', { turn: 2 });
  user.signal('good');
  for (const job of ['1-good', '1-slow@2']) await climb.event('job-ended', { job });
  user.signal('bad');
  expect(await climb.ended()).toMatchObject({ outcome: 'finished', turns: 4 });
  const told = (turn) => [...new Set(climb.prompt(turn).match(/(?<=^(## |- ))1-\S+: \w+/gm))].sort();
  expect([2, 3, 4].map(told)).toEqual([
    ['1-quick: succeeded'],
    ['1-bad: failed', '1-good: succeeded', '1-slow@2: cancelled'],
    ['1-slow@0: cancelled', '1-slow@1: cancelled'],
  ]);
  expect(climb.prompt(2)).toMatch(/# Not ended yet\n\n1-good \(1 running\), 1-bad .*1-slow \(1 running, 2 queued\)/);
  expect(climb.answers().flatMap(({ ok, reason }) => (ok ? [] : reason))).toEqual([
    expect.stringContaining('already ended'),
    expect.stringContaining('no job 1-none'),
  ]);
  expect(climb.resultFile('1-slow@0')).toBe('so far\n');
});
