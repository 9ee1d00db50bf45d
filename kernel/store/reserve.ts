// Space set aside, so that a climb can still record its own stop when the disk is full.
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { tolerate } from '../system/errors.ts';
import { replaceFile } from '../system/files.ts';
import type { ClimbPaths } from './paths.ts';

const RESERVE_BYTES = 256 * 1024;

export function keepReserve({ reserve }: ClimbPaths): void {
  // Random, since some file systems would compress zeros to nothing.
  if (!existsSync(reserve)) tolerate(['ENOSPC', 'EDQUOT'], () => replaceFile(reserve, randomBytes(RESERVE_BYTES)));
}

export function spendReserve({ reserve }: ClimbPaths): void {
  rmSync(reserve, { force: true });
}
