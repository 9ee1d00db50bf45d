// The way in. It imports neither Ink nor React, so a command pays for them only if it draws.
import { createRequire } from 'node:module';
import type { TuiOptions } from './show.tsx';

/** Whether there is a terminal to draw on and to read keys from. */
export function canDraw(): boolean {
  return Boolean(process.stdout.isTTY && process.stdin.isTTY) && process.env.TERM !== 'dumb';
}

/** Shows the TUI, and returns once the terminal is as it was. */
export async function openTui(options: TuiOptions): Promise<void> {
  loadProductionReact();
  const { show } = await import('./show.tsx');
  await show(options);
}

/**
 * React picks its build by NODE_ENV as it loads, and the development build keeps a record of every render.
 * Nothing else runs while the variable is changed, so no process can inherit it.
 */
function loadProductionReact(): void {
  const requireAsInk = createRequire(createRequire(import.meta.url).resolve('ink'));
  const before = process.env.NODE_ENV;
  process.env.NODE_ENV = 'production';
  try {
    for (const name of ['react', 'react/jsx-runtime', 'react-reconciler', 'react-reconciler/constants.js'])
      requireAsInk(name);
    // The reconciler would load it only later.
    createRequire(requireAsInk.resolve('react-reconciler'))('scheduler');
  } finally {
    if (before === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = before;
  }
}
