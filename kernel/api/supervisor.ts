import { spawn } from 'node:child_process';
import { oneLine } from '../../shared/text.ts';
import { readClimb } from '../store/journal-reader.ts';
import { ownerOf } from '../store/owner.ts';
import type { ClimbPaths } from '../store/paths.ts';
import { bounds } from '../system/bounds.ts';
import { BelayError } from '../system/errors.ts';
import { openFile, readText } from '../system/files.ts';
import { installed } from '../system/installation.ts';
import { waitFor } from '../system/wait.ts';

export interface SupervisorOption {
  /** Supervise in this process, and not in one that outlives it. */
  foreground?: boolean;
}

export interface Supervised {
  id: string;
  /** With `foreground`: settles when the supervisor is done, and must be awaited. */
  supervising?: Promise<void>;
}

export async function startSupervisor(paths: ClimbPaths, { foreground }: SupervisorOption): Promise<Supervised> {
  if (!foreground) {
    await spawnSupervisor(paths);
    return { id: paths.id };
  }
  const { supervise } = await import('../supervisor/supervise.ts');
  return { id: paths.id, supervising: supervise(paths) };
}

async function spawnSupervisor(paths: ClimbPaths): Promise<void> {
  using log = openFile(paths.log, 'a');
  const argv = [installed('dist/supervisor.js'), paths.home, paths.id];
  const child = spawn(process.execPath, argv, { cwd: '/', detached: true, stdio: ['ignore', log.fd, log.fd] });
  child.on('error', () => {}).unref();
  const owns = () => ownerOf(paths)?.identity.pid === child.pid;
  await waitFor(() => owns() || child.exitCode !== null || child.signalCode !== null, bounds.supervisorStartMs);
  if (owns() || readClimb(paths.journal).ended) return;
  const cause = oneLine(readText(paths.log)?.trim().split('\n').at(-1) ?? '', 400);
  throw new BelayError('unavailable', `The supervisor of ${paths.id} did not start. ${cause} See ${paths.log}.`);
}
