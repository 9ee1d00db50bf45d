import { join } from 'node:path';
import { belowHome, hostPath } from '../config/paths.ts';
import { HOME, type Mount } from './sandbox.ts';

/**
 * The operator's mounts, read-only. One under `~` is in the sandbox's home folder, and also at its host
 * path, which is where a virtual environment's links and a script's first line point.
 */
export function grantedMounts(paths: readonly string[]): Mount[] {
  return paths.flatMap((written) => {
    const path = hostPath(written);
    const below = belowHome(written);
    const targets = new Set(below ? [join(HOME, below), path] : [path]);
    return [...targets].map((target) => ({ target, place: { kind: 'read', path } }));
  });
}
