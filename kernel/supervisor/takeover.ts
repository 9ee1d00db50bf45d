// What a supervisor does before its loop.
import { hostname } from 'node:os';
import type { EventBody } from '../climb/events.ts';
import { refusalOfResume } from '../climb/resumption.ts';
import type { Climb } from '../climb/state.ts';
import { type BudgetChanges, newLimits } from '../config/budget-changes.ts';
import { discard, letters } from '../store/inbox.ts';
import type { Lock } from '../store/lock.ts';
import type { ClimbPaths } from '../store/paths.ts';
import { keepReserve } from '../store/reserve.ts';
import { throwAway } from '../store/trash.ts';
import { BelayError } from '../system/errors.ts';
import { isOnThisHost, ownIdentity } from '../system/processes.ts';

export interface Resumption {
  budget: BudgetChanges;
}

/** The events with which this supervisor begins. It throws if the climb cannot be resumed as asked. */
export function takeOver(paths: ClimbPaths, climb: Climb, lock: Lock, resumption?: Resumption): EventBody[] {
  const { previous } = lock;
  const downSince = previous?.lastSeenAt ?? null;
  const started: EventBody = { type: 'supervisor-started', host: hostname(), pid: process.pid, downSince };
  const events = resumption ? [resumed(climb, resumption, downSince ?? Date.now()), started] : [started];
  // A stop that came as the climb was ending has been served.
  if (climb.ended) for (const { id, type } of letters(paths)) if (type === 'stop') discard(paths, id);
  // Layers are not flushed, so after a power cut their files may be empty. The store makes them again.
  const rebooted = previous && isOnThisHost(previous.identity) && previous.identity.boot !== ownIdentity().boot;
  if (rebooted && climb.config.compute.kind === 'local') throwAway(paths, paths.layers);
  keepReserve(paths);
  return events;
}

function resumed(climb: Climb, { budget }: Resumption, now: number): EventBody {
  const limits = newLimits(climb.config.budget, budget);
  const refusal = refusalOfResume(climb, limits, now);
  if (refusal) throw new BelayError('refused', refusal);
  return { type: 'climb-resumed', limits };
}
