import { spawnSync } from 'node:child_process';

const STDERR = 2;

/** Runs a command and tells whether it worked. Its output goes to standard error, out of the way of results. */
export function succeeds([program, ...words], options = {}) {
  return spawnSync(program, words, { stdio: ['ignore', STDERR, STDERR], ...options }).status === 0;
}

export function fail(message, exitCode = 1) {
  console.error(message);
  process.exit(exitCode);
}
