import { relative } from 'node:path';
import { isWithin, statOf } from '../system/files.ts';
import { Pinned } from '../system/pinned.ts';
import { HOME, type Mount, REPO, type SandboxSpec } from './sandbox.ts';

export function allMounts(spec: SandboxSpec): Mount[] {
  return [{ target: REPO, place: spec.tree }, { target: HOME, place: spec.home }, ...spec.mounts];
}

/**
 * Makes each mount point that lies in a folder that an author can write. Left to the sandbox program, a
 * link planted on the way there could send the mount somewhere else.
 */
export function makeMountPoints(mounts: Mount[]): void {
  for (const [index, { target, place }] of mounts.entries()) {
    const parent = mounts.slice(0, index).findLast((mount) => isWithin(target, mount.target));
    if (parent?.place.kind !== 'write' || parent.target === target) continue;
    const names = relative(parent.target, target).split('/');
    const file = place.kind !== 'view' && !statOf(place.path)?.isDirectory() ? names.pop() : undefined;
    using root = Pinned.open(parent.place.path);
    using folder = root.makeFolder(names, { evict: true });
    if (file && !folder.stat(file)?.isFile()) folder.replace(file, '');
  }
}

/** An author that took away its own rights to its tree or home would lose every later turn before it began. */
export function reclaimFolders({ tree, home }: SandboxSpec): void {
  for (const place of [tree, home]) if (place.kind === 'write') Pinned.reclaim(place.path)[Symbol.dispose]();
}
