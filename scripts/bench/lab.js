// Scratch repositories and climbs for the benchmarks.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { stringify } from 'smol-toml';

export const DIST = fileURLToPath(new URL('../../dist', import.meta.url));
export const BELAY = join(DIST, 'belay.js');

export const root = fs.mkdtempSync(join(tmpdir(), 'belay-bench-'));
export const home = join(root, 'state');
export const env = { PATH: process.env.PATH, HOME: root, BELAY_HOME: home, LANG: 'C.UTF-8' };

export const run = (argv, options = {}) =>
  execFileSync(argv[0], argv.slice(1), { env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28, ...options });

/** Whatever its exit code. */
export const belay = (...words) =>
  spawnSync(process.execPath, [BELAY, ...words], { env, encoding: 'utf8', maxBuffer: 2 ** 28 });

/** A committed repository with so many files of a kilobyte, a hundred to a folder. */
export function repository(files) {
  const folder = join(root, `repository-${files}`);
  if (fs.existsSync(folder)) return folder;
  for (let file = 0; file < files; file++) {
    const parent = join(folder, `d${Math.floor(file / 100)}`);
    fs.mkdirSync(parent, { recursive: true });
    fs.writeFileSync(join(parent, `f${file}`), `${file}\n`.padEnd(1024, '.'));
  }
  const commit = 'git -c gc.auto=0 -c user.name=Belay -c user.email=bench@belay.invalid commit -qm Start';
  run(['sh', '-ec', `git init -q; git add -A; ${commit}; git repack -adq; sync -f .`], { cwd: folder });
  return folder;
}

// `commit` writes a request by hand and notes the time just before, so that the tool's own start is not counted.
const PRELUDE = `date +%s%N >>"$HOME/woken"
commit() {
  printf %s "$1" >.autoresearch/draft; date +%s%N >>"$HOME/committed"; mv .autoresearch/draft .autoresearch/syscall.json
}`;

const started = [];

/** A climb whose author runs `script` in each of `turns` turns, and then finishes. `words` start it. */
export function planClimb(id, { files = 1000, turns, script, config = {} }) {
  const author = `${PRELUDE}\nif [ "$BELAY_TURN" -le ${turns} ]; then\n${script}\nelse commit '{"type":"finish"}'; fi`;
  const file = join(root, `${id}.toml`);
  const budget = { sleeps: 10_000, launches: 10_000 };
  fs.writeFileSync(
    file,
    stringify({ goal: 'Be measured.', agent: { kind: 'command', command: author }, budget, ...config }),
  );
  started.push(id);
  return { ...climbNamed(id), words: ['run', repository(files), '--config', file, '--id', id, '--detach'] };
}

function climbNamed(id) {
  const folder = join(home, 'climbs', id);
  return {
    id,
    folder,
    /** Milliseconds since 1970 at which each turn began, or committed. */
    times: (name) => stamps(fs.readFileSync(join(folder, 'home', name), 'utf8')),
    output: (job) => fs.readFileSync(join(folder, 'channel/results', job, 'stdout'), 'utf8'),
    status: (...flags) => JSON.parse(belay('status', id, '--json', ...flags).stdout),
  };
}

export function detach(id, options) {
  const climb = planClimb(id, options);
  run([process.execPath, BELAY, ...climb.words]);
  return climb;
}

/** Waits for a climb to end, with nothing looking on, and insists that all of it went well. */
export async function finish(climb) {
  const report = join(climb.folder, 'report.md');
  await until(() => fs.existsSync(report), `the end of ${climb.id}`);
  const status = climb.status('--wait', '60');
  if (status.outcome === 'finished' && status.jobs.every(({ state }) => state === 'succeeded')) return status;
  throw new Error(`Climb ${climb.id} went wrong: ${status.outcome}, ${status.reason}`);
}

/** A shell line that commits a sleep on one launch. */
export function sleepOn(launch, fields = {}) {
  return `commit '${JSON.stringify({ type: 'sleep', launches: [{ name: 'job', ...launch }], ...fields })}'`;
}

export async function until(look, what, seconds = 600) {
  for (const deadline = Date.now() + seconds * 1000; !look(); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
  }
}

/** Lines of nanoseconds, as milliseconds. */
export const stamps = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => Number(BigInt(line) / 1000n) / 1000);

export function closeLab() {
  for (const id of started) if (!fs.existsSync(join(home, 'climbs', id, 'report.md'))) belay('stop', id);
  run(['sh', '-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', root]);
}
