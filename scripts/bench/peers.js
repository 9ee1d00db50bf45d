// The same two latencies in pueue and task-spooler, each with its default settings and a daemon of its own.
import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isOnPath } from '../ensure/programs.js';
import { succeeds } from '../ensure/steps.js';
import { env, root, run, stamps, until } from './lab.js';

/** Long enough that `wait` is waiting before the job ends. */
const JOB_SECONDS = 0.3;

/** From before the add to the job's first instruction, and from its last to the waiter's next. */
function measure(name, times, addAndWait, variables) {
  const folder = fs.mkdtempSync(join(root, `${name}-`));
  fs.writeFileSync(join(folder, 'job'), `date +%s%N >>started; sleep ${JOB_SECONDS}; date +%s%N >>ended\n`);
  // Pauses of several lengths, so that the adds fall on every phase of a daemon that polls.
  const round = `sleep 0.$((n * 7 % 10))3; date +%s%N >>added; ${addAndWait}; date +%s%N >>woken`;
  run(['sh', '-ec', `for n in $(seq ${times}); do ${round}; done`], { cwd: folder, env: { ...env, ...variables } });
  const [added, started, ended, woken] = ['added', 'started', 'ended', 'woken'].map((file) =>
    stamps(fs.readFileSync(join(folder, file), 'utf8')),
  );
  return { start: started.map((at, n) => at - added[n]), wake: woken.map((at, n) => at - ended[n]) };
}

/** A PATH that has pueue. Debian has none, so unless the machine does, it comes from conda-forge. */
export function pathWithPueue() {
  if (isOnPath('pueued')) return env.PATH;
  const prefix = fileURLToPath(new URL('../../node_modules/.cache/pueue', import.meta.url));
  const install = ['micromamba', 'create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', 'pueue'];
  if (fs.existsSync(join(prefix, 'bin/pueued')) || succeeds(install)) return `${env.PATH}:${prefix}/bin`;
  throw new Error('This benchmark needs pueue and pueued on PATH, or micromamba to install them with.');
}

export async function pueue(times, PATH) {
  const variables = { PATH, XDG_RUNTIME_DIR: fs.mkdtempSync(join(root, 'pueue-')) };
  const options = { env: { ...env, ...variables }, stdio: 'ignore' };
  const daemon = spawn('pueued', [], options);
  try {
    await until(() => spawnSync('pueue', ['status'], options).status === 0, 'pueued', 30);
    return measure('pueue', times, 'pueue wait -q "$(pueue add -p -- sh job)"', variables);
  } finally {
    daemon.kill();
  }
}

export function taskSpooler(times) {
  const variables = { TS_SOCKET: join(root, 'tsp.socket'), TMPDIR: root };
  try {
    return measure('tsp', times, 'tsp -w "$(tsp sh job)"', variables);
  } finally {
    spawnSync('tsp', ['-K'], { env: { ...env, ...variables } });
  }
}
