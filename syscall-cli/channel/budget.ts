import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { type Budget, type BudgetFile, channelFiles, left, METERS, type MeterName } from '../../shared/channel.ts';
import { limits } from '../../shared/limits.ts';
import { minutesOf } from '../../shared/request.ts';
import { amount } from '../../shared/text.ts';
import { refuse } from '../failure.ts';
import { readJson } from './files.ts';
import { inChannel } from './location.ts';
import type { Staged } from './staged.ts';

/** `budget.json` as far as it can be read. It only advises: the kernel decides from its journal. */
export type KnownBudget = Omit<BudgetFile, 'budget'> & { budget: Partial<Budget> };

/** Undefined where no kernel has written one. */
export function readBudget(): KnownBudget | undefined {
  if (!existsSync(inChannel(channelFiles.budget))) return undefined;
  const number = (otherwise: number) => v.fallback(v.number(), otherwise);
  const meter = v.object({ used: number(0), reserved: number(0), held: number(0), limit: v.nullable(v.number()) });
  const meters = Object.fromEntries(METERS.map((name) => [name, v.fallback(v.optional(meter), undefined)]));
  const schema = v.object({
    turn: number(0),
    open: v.fallback(v.boolean(), true),
    max_job_minutes: number(Infinity),
    budget: v.fallback(v.object(meters), {}),
  });
  return v.parse(schema, Object(readJson(channelFiles.budget)));
}

export const TURN_IS_OVER =
  'This turn is over: its commit has been accepted, so nothing more can be staged or committed. End your turn now.';

export function refuseIfClosed(budget: KnownBudget | undefined): void {
  if (budget?.open === false) refuse(TURN_IS_OVER);
}

/** The longest time limit that a launch can have. */
export function maxJobMinutes(budget: KnownBudget | undefined): number {
  return budget?.max_job_minutes ?? Infinity;
}

/** A warning for each meter that a sleep with what is staged would overdraw. */
export function shortfalls({ launches }: Staged, budget: KnownBudget | undefined): string[] {
  const longest = budget?.max_job_minutes ?? limits.defaultMinutes;
  const costs: [MeterName, number, string][] = [
    ['launches', launches.length, 'Cancel a launch, or finish.'],
    [
      'job_minutes',
      launches.reduce((sum, launch) => sum + minutesOf(launch, longest), 0),
      'Cancel a launch, or stage it again with lower --minutes.',
    ],
    ['sleeps', Math.min(launches.length, 1), 'Only finish is free.'],
  ];
  return costs.flatMap(([name, cost, advice]) => {
    const meter = budget?.budget[name];
    if (!meter || cost <= left(meter) + 1e-9) return [];
    const sums = `what is staged needs ${amount(cost)} of ${name}, with ${amount(left(meter))} left`;
    return [`Warning: ${sums}, so expect sleep to be refused. ${advice}`];
  });
}
