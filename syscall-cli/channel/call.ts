import type { Request } from '../../shared/request.ts';
import { refuse } from '../failure.ts';
import { print } from '../output.ts';
import { readBudget } from './budget.ts';
import { withLock } from './lock.ts';
import { send } from './send.ts';

/** Sends a request that the kernel carries out at once, and prints what it did. */
export async function call(request: Request): Promise<void> {
  print(await withLock(() => ask(request)));
}

/** Sends a call, for a caller that holds the lock. */
export async function ask(request: Request): Promise<string> {
  if (!readBudget()) refuse(`${request.type} needs a kernel to answer it, and none has written a budget here.`);
  return (await send(request)) ?? '';
}
