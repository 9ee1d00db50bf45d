// Views where there are no overlays: the layers are copied.
import { join } from 'node:path';
import { makeFolder } from '../system/files.ts';
import { Pinned } from '../system/pinned.ts';
import type { Place, View } from './sandbox.ts';

const COPY_ONCE = `to=$1; shift; [ -e "$to.ready" ] && exit
for layer; do cp -a --reflink=auto --remove-destination -- "$layer/." "$to" || exit; done; : >"$to.ready"`;

/** The host folder that stands for a place. What must run to fill it is added to `prepare`. */
export function hostFolder(place: Place, prepare: string[][]): string {
  if (place.kind !== 'view') return place.path;
  const copy = makeFolder(join(place.scratch, 'copy'));
  if (place.layers.length > 0) prepare.push(['sh', '-c', COPY_ONCE, 'sh', copy, ...place.layers]);
  return copy;
}

export async function inspectCopy<Result>(view: View, read: (root: Pinned) => Promise<Result>): Promise<Result> {
  using root = Pinned.open(join(view.scratch, 'copy'));
  return await read(root);
}
