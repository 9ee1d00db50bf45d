import { createHash } from 'node:crypto';
import { fchmodSync, fstatSync, fsyncSync } from 'node:fs';
import { piecesOf, writeAll } from '../system/copy.ts';
import { openFile } from '../system/files.ts';
import { type Draft, type RegularFile, Unfit } from '../system/pinned.ts';

/**
 * Streams a file into a draft, reads the draft back, and gives it its name only if the two SHA-256 agree.
 * `onBytes` may throw to end the copy.
 */
export async function copyVerified(file: RegularFile, draft: Draft, onBytes: (bytes: number) => void): Promise<string> {
  const { size, mode, mtimeMs } = file.stats;
  const sent = createHash('sha256');
  for await (const piece of piecesOf(file.fd, size)) {
    sent.update(piece);
    await writeAll(draft.fd, piece);
    onBytes(piece.length);
  }
  const now = fstatSync(file.fd);
  if (now.size !== size || now.mtimeMs !== mtimeMs) throw new Unfit('changed while it was being copied');
  fsyncSync(draft.fd);
  const arrived = createHash('sha256');
  using written = openFile(`/proc/self/fd/${draft.fd}`, 'r');
  // One byte more, to see anything that another writer appended.
  for await (const piece of piecesOf(written.fd, size + 1)) {
    arrived.update(piece);
    onBytes(0);
  }
  const sha256 = sent.digest('hex');
  if (arrived.digest('hex') !== sha256) throw new Unfit('arrived with another SHA-256');
  fchmodSync(draft.fd, mode & 0o777);
  draft.commit();
  return sha256;
}
