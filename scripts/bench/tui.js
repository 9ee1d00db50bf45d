// Usage: node scripts/bench/tui.js
// Measures the built `belay watch` from outside, in tmux, by what /proc says of it. It takes about four minutes.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { copyClimb, jobEvents } from './journal.js';

const BELAY = fileURLToPath(new URL('../../dist/belay.js', import.meta.url));
const TICK_MS = 1000 / Number(execFileSync('getconf', ['CLK_TCK']));

const CONFIG = `goal = "Sleep while the TUI is measured."
[agent]
kind = "command"
command = ["sh", "-c", "cd .autoresearch && ./syscall launch --name nap -- sleep 1200 && ./syscall sleep"]
[benchmark]
command = "echo loss: 1"
metric = "loss"
direction = "min"
[scope]
allow = ["model.txt"]
[budget]
job_minutes = 1000
`;

async function benchTui({ sleepSeconds = 60, events = 100_000, opens = 7 } = {}) {
  const bench = await sleepingClimb();
  try {
    return {
      opening: await opening(bench, opens),
      memory: { refusals: await memory(bench, 'refusals', events), jobs: await memory(bench, 'jobs', events) },
      asleep: await asleep(bench, sleepSeconds),
    };
  } finally {
    bench.close();
  }
}

/** The share of a core at each size, from the first frame on. */
async function asleep(bench, seconds) {
  const watchers = [await bench.watch('real', 80, 24), await bench.watch('real', 200, 60)];
  const [start, before] = [performance.now(), watchers.map((watcher) => watcher.cpuMs())];
  await sleep(seconds * 1000);
  const percent = (index) => (100 * (watchers[index].cpuMs() - before[index])) / (performance.now() - start);
  return { seconds, percentAt80x24: round(percent(0), 2), percentAt200x60: round(percent(1), 2) };
}

/** Resident memory as a watched journal grows, 500 events at a time. */
async function memory(bench, kind, total) {
  const journal = bench.copy(kind);
  const watcher = await bench.watch(kind, 80, 24);
  const megabytesAt = {};
  for (let done = 500; done <= total; done += 500) {
    const batch = jobEvents(done, kind === 'jobs' ? 249 : 0);
    journal.append([...refusals(500 - batch.length), ...batch]);
    // Each batch holds one sleep, so the meter shows that it has been drawn.
    await watcher.shows(` ${done / 500 + 1}/200`);
    if (done % (total / 5) === 0) megabytesAt[done] = watcher.megabytes();
  }
  watcher.close();
  return megabytesAt;
}

/** The medians, from the start of the process to its first frame. The two climbs take turns. */
async function opening(bench, times) {
  bench.copy('empty', { until: 'workspace-prepared' });
  bench.copy('full').append(Array.from({ length: 20 }, (_, sleep) => jobEvents(sleep + 2, 50)).flat());
  const runs = { empty: [], full: [] };
  for (let time = 0; time < times * 2; time++) {
    const [id, start] = [time % 2 ? 'full' : 'empty', performance.now()];
    const watcher = await bench.watch(id, 80, 24, id === 'full' ? '1000 done' : 'No jobs');
    runs[id].push({ wallMs: performance.now() - start, cpuMs: watcher.cpuMs() });
    watcher.close();
  }
  const median = (id, key) => round(runs[id].map((run) => run[key]).sort((a, b) => a - b)[Math.floor(times / 2)], 0);
  const [empty, full] = ['empty', 'full'].map((id) => ({ cpuMs: median(id, 'cpuMs'), wallMs: median(id, 'wallMs') }));
  return { empty, thousandJobs: full, cpuRatio: round(full.cpuMs / empty.cpuMs, 2) };
}

function refusals(amount) {
  const reason = 'The request is refused, for the sake of the measurement.';
  return new Array(amount).fill({ type: 'request-refused', id: null, commit: false, reason, overBudget: false });
}

/** A real climb that sleeps on a job, a private tmux, and the means to watch the climb or copies of it. */
async function sleepingClimb() {
  const root = fs.mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const [repo, home] = [join(root, 'repo'), join(root, 'state')];
  const env = { PATH: process.env.PATH, HOME: root, BELAY_HOME: home, LANG: 'C.UTF-8' };
  const run = (program, ...args) => execFileSync(program, args, { cwd: repo, env, encoding: 'utf8', stdio: 'pipe' });
  const tmux = (...args) => run('tmux', '-S', join(root, 'tmux'), '-f', '/dev/null', ...args);
  fs.mkdirSync(repo);
  fs.writeFileSync(join(repo, 'belay.toml'), CONFIG);
  fs.writeFileSync(join(repo, 'model.txt'), '');
  run('sh', '-ec', 'git init -q; git add -A; git -c user.name=B -c user.email=b@belay.invalid commit -qm Start');
  run(process.execPath, BELAY, 'run', '--id', 'real', '--detach');
  tmux('start-server', ';', 'set', '-g', 'exit-empty', 'off', ';', 'set', '-g', 'status', 'off');
  const real = join(home, 'climbs', 'real');
  const journal = () => fs.readFileSync(join(real, 'journal.jsonl'), 'utf8');
  await until(() => /"turn-ended"/.test(journal()) && /"job-started","job":"1-nap"/.test(journal()), 'the sleep');
  return {
    watch: (...args) => watch(tmux, ...args),
    copy: (id, options) => copyClimb(real, join(home, 'climbs', id), options),
    close() {
      tmux('kill-server');
      run(process.execPath, BELAY, 'stop', 'real');
      run('sh', '-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', root);
    },
  };
}

async function watch(tmux, id, columns, rows, opened = 'Budget') {
  const command = [process.execPath, BELAY, 'watch', id];
  const made = tmux('new', '-dPF', '#{pane_id} #{pane_pid}', '-x', `${columns}`, '-y', `${rows}`, ...command);
  const [pane, pid] = made.trim().split(' ');
  const read = (name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const shows = (text) => until(() => tmux('capture-pane', '-pt', pane).includes(text), `"${text}" in ${id}`);
  await shows(opened);
  return {
    shows,
    cpuMs() {
      const [user, system] = read('stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
      return (user + system) * TICK_MS;
    },
    megabytes: () => round(Number(/VmRSS:\s*(\d+)/.exec(read('status'))[1]) / 1024, 0),
    close: () => tmux('kill-pane', '-t', pane),
  };
}

async function until(holds, what) {
  for (const deadline = performance.now() + 120_000; !holds(); await sleep(25)) {
    if (performance.now() > deadline) throw new Error(`Waited two minutes for ${what}.`);
  }
}

const round = (value, digits) => Number(value.toFixed(digits));

console.log(JSON.stringify(await benchTui(), null, 2));
