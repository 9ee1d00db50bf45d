import { left } from '../../shared/channel.ts';
import { budgetOf } from './budget.ts';
import type { EventBody } from './events.ts';
import type { Climb } from './state.ts';
import { endingOfTurns, turnDeadline } from './turns.ts';

/** Work for the supervisor. Each can be asked for again while it is under way, or after a crash. */
export type Action =
  | { type: 'read-inbox' }
  | { type: 'prepare' }
  | { type: 'start-turn' }
  | { type: 'watch-turn' }
  | { type: 'end-turn' }
  | { type: 'run-jobs' }
  | { type: 'end' };

/** Either an event that follows from the state alone, or the work to do. */
export type Decision = { record: EventBody } | { actions: Action[] };

/** What to do next: a pure function of the state and the time. */
export function decide(climb: Climb, now: number): Decision {
  if (climb.ended) return { actions: [] };
  const record = ending(climb, now) ?? cancellation(climb);
  return record ? { record } : { actions: [{ type: 'read-inbox' }, ...watching(climb, now), ...progress(climb, now)] };
}

function ending(climb: Climb, now: number): EventBody | undefined {
  if (climb.halting || climb.finishing) return undefined;
  if (left(budgetOf(climb, now).hours) <= 0) {
    const reason = `the budget of ${climb.config.budget.hours} hours is used up`;
    return { type: climb.base ? 'finishing' : 'halting', outcome: 'out-of-budget', reason };
  }
  const end = climb.author.live ? undefined : endingOfTurns(climb);
  return end && { type: end.outcome === 'failed' ? 'halting' : 'finishing', ...end };
}

function cancellation(climb: Climb): EventBody | undefined {
  const end = climb.halting ?? climb.finishing;
  if (!end) return undefined;
  const jobs = [...climb.open.values()].filter((job) => !job.cancelled).map(({ id }) => id);
  return jobs.length > 0 ? { type: 'jobs-cancelled', jobs, cause: `the climb ended (${end.outcome})` } : undefined;
}

function* watching(climb: Climb, now: number): Generator<Action> {
  const { live } = climb.author;
  if (live) yield { type: 'watch-turn' };
  if (live && now >= turnDeadline(climb, live)) yield { type: 'end-turn' };
  if (climb.open.size > 0) yield { type: 'run-jobs' };
}

function* progress(climb: Climb, now: number): Generator<Action> {
  if (climb.author.live) return;
  if (climb.halting || climb.finishing) {
    if (climb.open.size === 0) yield { type: 'end' };
  } else if (!climb.base) yield { type: 'prepare' };
  else if (isWakeDue(climb, now)) yield { type: 'start-turn' };
}

function isWakeDue(climb: Climb, now: number): boolean {
  const { next } = climb.author;
  if (next.kind === 'retry') return now >= next.notBefore;
  return next.kind !== 'sleep' || climb.open.size === 0;
}
