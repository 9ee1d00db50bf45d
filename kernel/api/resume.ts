import { refusalOfResume } from '../climb/resumption.ts';
import { type BudgetChanges, newLimits } from '../config/budget-changes.ts';
import { recheck } from '../preflight/recheck.ts';
import { Superseded } from '../store/lock.ts';
import { ownerOf } from '../store/owner.ts';
import { bounds } from '../system/bounds.ts';
import { BelayError } from '../system/errors.ts';
import { waitFor } from '../system/wait.ts';
import type { HomeOption } from './options.ts';
import { type Supervised, type SupervisorOption, startSupervisor } from './supervisor.ts';
import { ClimbView } from './view.ts';

export interface ResumeOptions extends HomeOption, SupervisorOption {
  budget?: BudgetChanges;
}

/** Goes on after a crash, a stop, a failure or an empty budget. Of several calls at once, one wins. */
export async function resume(id: string, { budget = {}, ...options }: ResumeOptions = {}): Promise<Supervised> {
  using view = new ClimbView(id, options).refresh();
  const { climb, paths } = view;
  // The supervisor checks again under the lock. Checking here costs a refusal no turn at the lock.
  const limits = newLimits(climb.config.budget, budget);
  if (view.isLive) throw new Superseded(id, ownerOf(paths));
  const refusal = refusalOfResume(climb, limits, ownerOf(paths)?.lastSeenAt ?? Date.now());
  if (refusal) throw new BelayError('refused', refusal);
  await recheck(climb, paths, limits);
  // A supervisor lets go a moment after it has recorded the end.
  if (climb.ended) await waitFor(() => !ownerOf(paths)?.alive || !view.refresh().climb.ended, bounds.claimMs);
  return { ...(await startSupervisor(paths, options, { budget })), since: climb.seq };
}
