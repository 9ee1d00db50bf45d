// A killed supervisor's programs run on: a clone or a fetch would write beside the next supervisor's own.
import { AsyncLocalStorage } from 'node:async_hooks';
import { bounds } from './bounds.ts';
import { markOf } from './digest.ts';
import { tolerate } from './errors.ts';
import { listFolder, readText } from './files.ts';
import { waitFor } from './wait.ts';

const VARIABLE = 'BELAY_WORKS_FOR';
/** Git removes its lock files on SIGTERM, so it gets that first. */
const GRACE_MS = 3000;

// One process may supervise several climbs.
const current = new AsyncLocalStorage<string>();

/** Whatever `work` runs through `exec` can later be found by `endStrays(folder)`. */
export function workFor<Result>(folder: string, work: () => Result): Result {
  return current.run(markOf(folder), work);
}

export function markVariables(): NodeJS.ProcessEnv {
  const mark = current.getStore();
  return mark ? { [VARIABLE]: mark } : {};
}

/** Ends the programs on this host that work for `folder`. They are found by a variable, never by a stored pid. */
export async function endStrays(folder: string): Promise<void> {
  const entry = `${VARIABLE}=${markOf(folder)}\0`;
  const isStray = (pid: string) =>
    tolerate(['EACCES', 'EPERM'], () => readText(`/proc/${pid}/environ`))?.includes(entry);
  const find = () => listFolder('/proc').filter((pid) => /^\d+$/.test(pid) && isStray(pid));
  const asked = new Set<string>();
  const killAt = performance.now() + GRACE_MS;
  let quietLooks = 0;
  await waitFor(() => {
    const strays = find();
    const signal = performance.now() < killAt ? 'SIGTERM' : 'SIGKILL';
    for (const pid of strays) {
      if (signal === 'SIGKILL' || !asked.has(pid))
        tolerate(['ESRCH', 'EPERM'], () => process.kill(Number(pid), signal));
      asked.add(pid);
    }
    // One look can miss a process that is just being forked, or is between two programs.
    quietLooks = strays.length === 0 ? quietLooks + 1 : 0;
    return quietLooks >= 2;
  }, bounds.claimMs);
}
