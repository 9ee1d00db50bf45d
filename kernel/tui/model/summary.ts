import { count, figure, oneLine } from '../../../shared/text.ts';
import type { Status } from '../../report/status.ts';
import { improvement, roughly } from '../text/figures.ts';

/** The few plain lines that stay on the terminal once the TUI has closed. */
export function summaryLines(status: Status): string[] {
  const { id, metric, baseline, best, submits, budget, final } = status;
  const accepted = submits.filter(({ verdict }) => verdict === 'accepted').length;
  const measured = metric && baseline !== null && best !== null;
  const spent = [roughly(budget.hours.used * 3_600_000), count(status.turns, 'turn'), count(status.jobs.length, 'job')];
  if (submits.length > 0) spent.push(`${accepted} of ${count(submits.length, 'submit')} accepted`);
  if (budget.usd.used > 0) spent.push(`$${budget.usd.used.toFixed(2)}`);
  const facts = [
    measured &&
      `${metric.name}: baseline ${figure(baseline)}, best ${figure(best)} (${improvement(baseline, best, metric.direction).text})`,
    final?.reason,
    spent.join(', '),
    accepted > 0 && `branch ${status.branch} in ${status.repository}`,
    ...status.warnings.slice(-3).map((text) => `warning: ${text}`),
  ];
  const [opening, next] = standing(status);
  const lines = [...facts, next].flatMap((line) => (line ? [`  ${oneLine(line, 600)}`] : []));
  return [`climb ${id} ${oneLine(opening, 600)}`, ...lines];
}

function standing({ id, outcome, reason, supervisor, state }: Status): [string, string] {
  if (outcome === 'finished') return [`ended, ${outcome}: ${reason}`, `See: belay report ${id}`];
  if (outcome) return [`ended, ${outcome}: ${reason}`, `Go on with: belay resume ${id}`];
  if (!supervisor.alive) return ['has a dead supervisor', `Go on with: belay resume ${id}`];
  return [`goes on, ${state}`, `Come back with: belay watch ${id}`];
}
