// Whether a well-formed request may be granted.
import { left, type MeterName } from '../../shared/channel.ts';
import { minutesOf, type SleepRequest } from '../../shared/request.ts';
import { amount } from '../../shared/text.ts';
import { budgetOf } from './budget.ts';
import type { AcceptedLaunch, Refusal } from './events.ts';
import type { Climb } from './state.ts';

/** Sums of decimal minutes are not exact: 0.1 + 0.2 must fit into 0.3. */
const SLACK = 1e-9;

export function acceptedLaunches(climb: Climb, request: SleepRequest): AcceptedLaunch[] {
  const most = climb.config.budget.max_job_minutes;
  return request.launches.map((launch) => ({ ...launch, minutes: minutesOf(launch, most) }));
}

/** Why the turn can send nothing more, if it cannot. */
export function refusalOfAnything(climb: Climb): Refusal | undefined {
  if (climb.author.live?.committedAt === null && !climb.finishing && !climb.halting) return undefined;
  return { reason: 'This turn is over: it has committed, or the climb is ending. End your turn.', overBudget: false };
}

export function refusalOfSleep(climb: Climb, request: SleepRequest, now: number): Refusal | undefined {
  const launches = acceptedLaunches(climb, request);
  const most = climb.config.budget.max_job_minutes;
  const long = launches.find(({ minutes }) => minutes > most);
  if (long) {
    const asks = `Launch ${long.name} asks for ${long.minutes} minutes, and budget.max_job_minutes is ${most}.`;
    return { reason: `${asks} Cancel it, and launch it again with --minutes ${most} or less.`, overBudget: true };
  }
  const budget = budgetOf(climb, now);
  const costs: [MeterName, number, string][] = [
    ['sleeps', 1, 'End the climb with `finish`, which is free.'],
    ['launches', launches.length, 'Drop some with `cancel NAME`, or end the climb with `finish`.'],
    [
      'job_minutes',
      launches.reduce((sum, { minutes }) => sum + minutes, 0),
      'Each job reserves its --minutes: `cancel` and ask for less, or end the climb with `finish`.',
    ],
  ];
  for (const [name, cost, remedy] of costs) {
    const rest = left(budget[name]);
    if (cost <= rest + SLACK) continue;
    const short = `Over budget for ${name}: this needs ${amount(cost)}, with ${amount(rest)} of ${budget[name].limit} left.`;
    return { reason: `${short} ${remedy}`, overBudget: true };
  }
  return undefined;
}
