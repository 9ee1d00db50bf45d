import { openLaunches } from '../climb/state.ts';
import { emptyTrash, throwAway } from '../store/trash.ts';
import type { Context } from './context.ts';

const TIDY_MS = 5000;

/** Frees, now and then, the trees that no job needs any more. */
export function tidy(context: Context): Disposable {
  const { climb, paths, tasks } = context;
  const sweep = () => {
    if (!climb.base) return undefined;
    const trees = [
      ...openLaunches(climb).map(({ spec }) => spec.tree),
      ...Object.values(climb.gate.trial?.trees ?? {}),
    ];
    context.layers.keepOnly(new Set([climb.base.tree, ...trees]));
    return emptyTrash(paths).catch(reportOnly);
  };
  const timer = setInterval(() => tasks.run('tidy', sweep), TIDY_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Nothing runs any more. What can be made again goes; the workspace, the store and all results stay. */
export async function end(context: Context): Promise<void> {
  const { climb, paths } = context;
  await context.tasks.settle('end');
  throwAway(paths, paths.scratch);
  throwAway(paths, paths.layers);
  await emptyTrash(paths).catch(reportOnly);
  const ending = climb.halting ?? climb.finishing;
  if (ending) context.record({ type: 'climb-ended', ...ending });
}

/** Trash that will not go costs only space. */
function reportOnly(error: unknown): void {
  console.error(error);
}
