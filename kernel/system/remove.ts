import { bounds } from './bounds.ts';
import { output } from './exec.ts';

// rm works by descriptor and follows no link, however deep the tree is. Only an ordinary user can be
// locked out by a folder's mode, and chmod -R skips the links that it meets.
const SCRIPT = 'rm -rf -- "$@" 2>/dev/null || { chmod -R u+rwX -- "$@" 2>/dev/null; rm -rf -- "$@"; }';
const PATHS_PER_CALL = 500;

/** Removes trees whose content is hostile, and in which nothing runs any more. */
export async function removeTrees(paths: readonly string[]): Promise<void> {
  for (let first = 0; first < paths.length; first += PATHS_PER_CALL) {
    const some = paths.slice(first, first + PATHS_PER_CALL);
    await output(`remove ${some[0]}`, ['sh', '-c', SCRIPT, 'sh', ...some], { timeoutMs: bounds.gitMs });
  }
}
