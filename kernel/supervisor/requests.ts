import type { Request, SleepRequest } from '../../shared/request.ts';
import type { Incoming } from '../channel/incoming.ts';
import { acceptedLaunches, refusalOfAnything, refusalOfSleep } from '../climb/admission.ts';
import { answerTo } from '../climb/answers.ts';
import type { EventBody, Refusal } from '../climb/events.ts';
import { budgetFileOf } from '../climb/for-author.ts';
import { isFlooding } from '../climb/turns.ts';
import { UnfitTree } from '../snapshot/snapshots.ts';
import type { Context } from './context.ts';

/** Decides on the committed request: into the journal first, then to the author. */
export async function answerRequest(context: Context, turn: { over: boolean }): Promise<void> {
  const { climb, channel } = context;
  if (!climb.author.live || isFlooding(climb.author.live)) return;
  const incoming = channel.read(turn);
  if (!incoming) return;
  const earlier = incoming.id === null ? undefined : climb.answered.get(incoming.id);
  const decision = earlier ?? (await decideOn(context, incoming));
  // A repeated refusal is still how this turn's last commit fared. A repeated acceptance does nothing.
  if (earlier?.type === 'request-refused') context.record(refused(earlier.id, earlier));
  else context.record(earlier ? { type: 'request-repeated' } : decision);
  const answer = answerTo(decision);
  if (answer) channel.answer(answer, budgetFileOf(climb, Date.now()));
}

function refused(id: string | null, { reason, overBudget }: Refusal): EventBody {
  return { type: 'request-refused', id, reason, overBudget };
}

async function decideOn(context: Context, incoming: Incoming): Promise<EventBody> {
  const { id } = incoming;
  if ('fault' in incoming) return refused(id, { reason: incoming.fault, overBudget: false });
  try {
    const decision = refusalOfAnything(context.climb) ?? (await grant(context, id, incoming.request));
    // Granting takes time, in which the climb may have been stopped.
    const late = refusalOfAnything(context.climb) ?? decision;
    return 'type' in late ? late : refused(id, late);
  } catch (error) {
    if (!(error instanceof UnfitTree)) throw error;
    const reason = `The tree cannot be recorded: ${error.message}. Remove what is in the way, or add it to .gitignore.`;
    return refused(id, { reason, overBudget: false });
  }
}

async function grant(context: Context, id: string | null, request: Request): Promise<EventBody | Refusal> {
  switch (request.type) {
    case 'sleep':
      return grantSleep(context, id, request);
    case 'finish':
      return { type: 'finish-accepted', id, report: request.report, note: request.note };
  }
}

async function grantSleep(context: Context, id: string | null, request: SleepRequest): Promise<EventBody | Refusal> {
  const { climb } = context;
  const refusal = refusalOfSleep(climb, request, Date.now());
  if (refusal) return refusal;
  const tree = await context.snapshots.take(context.baseTree, context.signal);
  const launches = acceptedLaunches(climb, request);
  return { type: 'sleep-accepted', id, sleep: climb.used.sleeps + 1, tree, launches, note: request.note };
}
