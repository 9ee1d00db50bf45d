// What the recovery tests do to a climb from outside.
import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { parseStat, statOfProcess } from '../../../kernel/system/processes.ts';
import { awaitSignal, processesWith, project, sleepOn, waitFor } from '../harness.js';

export const supervisorOf = (climb) => climb.events('supervisor-started').at(-1).pid;

export async function killSupervisor(climb) {
  const pid = supervisorOf(climb);
  process.kill(pid, 'SIGKILL');
  await waitFor(() => !statOfProcess(pid));
}

/** A job that prints `started`, and ends at the signal `go`. */
export const HELD = `echo started; ${awaitSignal('go')}`;

export const jobFile = (climb, job, name) => join(climb.root, 'jobs', job, name);

export function jobRuns(climb, job) {
  return waitFor(() => fs.statSync(jobFile(climb, job, 'main.stdout'), { throwIfNoEntry: false })?.size > 0);
}

/** A climb that is asleep on the running job `1-held`. */
export async function sleepingClimb(options = {}) {
  const world = project({ signals: true, turns: [sleepOn({ held: HELD })], ...options });
  const climb = await world.start();
  await Promise.all([climb.event('turn-ended'), climb.event('job-started'), jobRuns(climb, '1-held')]);
  return { ...world, climb };
}

/** Kills a job's runner and then its sandbox, as a reboot would. */
export async function vanish(climb, job) {
  const { pid } = parseStat(fs.readFileSync(jobFile(climb, job, 'claim'), 'utf8').split('\n')[2]);
  process.kill(-pid, 'SIGKILL');
  for (const each of processesWith(join(climb.root, 'scratch', `job-${job}`))) {
    if (statOfProcess(each)?.session === pid) killIfThere(Number(each));
  }
  await waitFor(() => !statOfProcess(pid));
}

function killIfThere(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export const ownerFile = (climb) =>
  join(climb.root, 'owners', String(climb.events('supervisor-started').at(-1).generation));

/** Makes the supervisor's last sign of life two minutes old. */
export function backdateHeartbeat(climb) {
  const then = new Date(Date.now() - 120_000);
  fs.utimesSync(`${ownerFile(climb)}.lock`, then, then);
}

/** An ordinary user needs a user namespace for the others. Root must not have one, or it could not enter it. */
export const UNSHARE = ['unshare', ...(process.getuid() === 0 ? [] : ['--map-current-user', '--keep-caps'])];
/** Runs the rest of a line without the capabilities that `UNSHARE` kept, which bubblewrap refuses. */
const PLAINLY = process.getuid() === 0 ? '' : 'setpriv --inh-caps=-all --ambient-caps=-all';

/** Runs `belay` under another host name, on the same files. */
export function elsewhere({ command, repo, env }, ...words) {
  const line = `hostname elsewhere && exec ${PLAINLY} "$@"`;
  return outcomeOf([...UNSHARE, '--uts', 'sh', '-c', line, 'sh', ...command, ...words], { cwd: repo, env });
}

export function outcomeOf([program, ...args], options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
}

/** Every name, size and time below a folder. */
export function listing(folder) {
  return execFileSync('find', [folder, '-printf', '%p %s %T@\n'], { encoding: 'utf8' });
}
