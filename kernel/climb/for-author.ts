// The views of a climb that go into the channel.
import type { BudgetFile, HistoryEntry } from '../../shared/channel.ts';
import { shellLine, shorten } from '../../shared/text.ts';
import { bounds } from '../system/bounds.ts';
import { refusalOfAnything } from './admission.ts';
import { budgetOf } from './budget.ts';
import type { Climb, Job } from './state.ts';

export function budgetFileOf(climb: Climb, now: number): BudgetFile {
  return {
    turn: climb.author.turn,
    open: refusalOfAnything(climb) === undefined,
    max_job_minutes: climb.config.budget.max_job_minutes,
    budget: budgetOf(climb, now),
  };
}

export function historyOf(climb: Climb): HistoryEntry[] {
  return [...climb.jobs.values()].slice(-bounds.historyEntries).map(jobHistory);
}

function jobHistory({ id, state, result, spec: { launch } }: Job): HistoryEntry {
  return {
    kind: 'job',
    id,
    state,
    exit_code: result?.exitCode ?? null,
    seconds: result?.seconds ?? 0,
    metric: result?.metric ?? null,
    command: shorten(shellLine(launch.argv), 300),
    why: launch.why ? shorten(launch.why, 300) : null,
  };
}
