// Who supervises a climb. Each supervisor in turn has a numbered file in `owners/`; the highest counts.
import { join } from 'node:path';
import { bounds } from '../system/bounds.ts';
import { listFolder, readText, statOf } from '../system/files.ts';
import { type Identity, isOnThisHost, isRunning } from '../system/processes.ts';
import type { ClimbPaths } from './paths.ts';

export interface Owner {
  generation: number;
  identity: Identity;
  /** Measured now: by pid and start time on this host, by heartbeat from another. */
  alive: boolean;
  released: boolean;
  lastSeenAt: number;
}

export const ownerFile = (paths: ClimbPaths, generation: number) => join(paths.owners, String(generation));

/** What is left of an owner's file when the power fails before it reaches the disk. */
const NOBODY: Identity = { host: '', boot: '', pid: 0, start: '' };

export function ownerOf(paths: ClimbPaths): Owner | undefined {
  const generations = listFolder(paths.owners).filter((name) => /^\d+$/.test(name));
  if (generations.length === 0) return undefined;
  const generation = Math.max(...generations.map(Number));
  const file = ownerFile(paths, generation);
  const identity = parseIdentity(readText(file));
  const release = statOf(`${file}.released`);
  const lastSeenAt = Math.round((release ?? statOf(`${file}.lock`) ?? statOf(file))?.mtimeMs ?? 0);
  const beating = identity !== NOBODY && Date.now() - lastSeenAt < bounds.staleMs;
  const alive = !release && (isOnThisHost(identity) ? isRunning(identity) : beating);
  return { generation, identity, alive, released: release !== undefined, lastSeenAt };
}

function parseIdentity(text = ''): Identity {
  try {
    return JSON.parse(text);
  } catch {
    return NOBODY;
  }
}
