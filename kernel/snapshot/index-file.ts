import { createHash } from 'node:crypto';
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';

const HEADER_BYTES = 12;
const STAT_BYTES = 40;

/**
 * Makes git look again at each file whose recorded ctime is `sinceSeconds` or later.
 *
 * Git compares ctimes in whole seconds. It therefore misses an edit that keeps a file's size and mtime
 * and comes in the second in which the file was last hashed. Entries of version 2 start with that ctime.
 */
export function distrustRecentEntries(path: string, sinceSeconds: number, hashBytes: number): void {
  const index = readFileSync(path);
  let changed = false;
  for (let entry = 0, offset = HEADER_BYTES; entry < index.readUInt32BE(8); entry++) {
    if (index.readUInt32BE(offset) >= sinceSeconds) {
      index.writeUInt32BE(0, offset);
      changed = true;
    }
    const nameEnd = index.indexOf(0, offset + STAT_BYTES + hashBytes + 2);
    offset += (nameEnd - offset + 8) & ~7;
  }
  if (!changed) return;
  const hash = createHash(hashBytes === 20 ? 'sha1' : 'sha256').update(index.subarray(0, -hashBytes));
  hash.digest().copy(index, index.length - hashBytes);
  // Git reads meaning into the index's own mtime.
  const { atime, mtime } = statSync(path);
  writeFileSync(path, index);
  utimesSync(path, atime, mtime);
}
