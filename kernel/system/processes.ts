import { hostname } from 'node:os';
import { tolerate } from './errors.ts';
import { readText } from './files.ts';

/** Tells one process from every other that has had, or will have, its pid. */
export interface Identity {
  host: string;
  boot: string;
  pid: number;
  /** Clock ticks from boot to its start. */
  start: string;
}

let boot: string | undefined;

function thisBoot(): string {
  boot ??= readText('/proc/sys/kernel/random/boot_id')?.trim() ?? '';
  return boot;
}

/** The fields of a `/proc/PID/stat` line that matter here. The name in brackets may hold anything. */
export function parseStat(line: string) {
  const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
  return { pid: Number.parseInt(line, 10), state: fields[0], session: Number(fields[3]), start: fields[19] ?? '' };
}

/** A live process's stat line. A zombie is not live. */
export function statOfProcess(pid: number) {
  const line = readText(`/proc/${pid}/stat`);
  const stat = line ? parseStat(line) : undefined;
  return stat?.state === 'Z' || stat?.state === 'X' ? undefined : stat;
}

export function ownIdentity(): Identity {
  return { host: hostname(), boot: thisBoot(), pid: process.pid, start: statOfProcess(process.pid)?.start ?? '' };
}

export function isOnThisHost(identity: Identity): boolean {
  return identity.host === hostname();
}

/** Whether this very process runs here now. A recycled pid has another start time. */
export function isRunning(identity: Identity): boolean {
  return identity.boot === thisBoot() && statOfProcess(identity.pid)?.start === identity.start;
}

/** Kills a process, or with a negative pid its group, if it is still there. */
export function kill(pid: number): void {
  tolerate(['ESRCH', 'EPERM'], () => process.kill(pid, 'SIGKILL'));
}
