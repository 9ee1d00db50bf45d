import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, succeeds } from './steps.js';

const SOURCES = ['kernel', 'shared', 'syscall-cli', 'scripts/build.js', 'package.json', 'package-lock.json'];
const OUTPUTS = ['dist/belay.js', 'dist/supervisor.js', 'dist/api.js', 'dist/syscall'];

/** Builds dist/ if part of it is missing or older than the source. */
export function ensureBuild(root) {
  const builtMs = Math.min(...OUTPUTS.map((path) => modifiedMs(join(root, path))));
  const changedMs = Math.max(...SOURCES.flatMap((path) => withContents(join(root, path))).map(modifiedMs));
  if (builtMs > changedMs) return;
  console.error('Building dist/.');
  if (!succeeds([process.execPath, 'scripts/build.js'], { cwd: root })) {
    fail('The build failed. Mend what it reports above, then try again.');
  }
}

/** Folders count too: deleting a file changes nothing but its folder's time. */
function withContents(path) {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  return [path, ...readdirSync(path, { recursive: true }).map((entry) => join(path, entry))];
}

function modifiedMs(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
