import type { Request, SleepRequest } from '../../shared/request.ts';
import type { Incoming } from '../channel/incoming.ts';
import { jobsToKill, refusalOfAnything, refusalOfSleep } from '../climb/admission.ts';
import { answerTo } from '../climb/answers.ts';
import type { AcceptedLaunch, EventBody, Refusal } from '../climb/events.ts';
import { budgetFileOf } from '../climb/for-author.ts';
import { acceptedLaunch } from '../climb/launch-terms.ts';
import { isFlooding } from '../climb/turns.ts';
import { UnfitTree } from '../snapshot/snapshots.ts';
import { bounds } from '../system/bounds.ts';
import type { Context } from './context.ts';
import { refusalOfInputs } from './inputs.ts';
import { restore } from './restore.ts';
import { refusalOfScope } from './submits.ts';

/** Decides on the committed request: into the journal first, then to the author. */
export async function answerRequest(context: Context, turn: { over: boolean }): Promise<void> {
  const { climb, channel } = context;
  if (!climb.author.live || isFlooding(climb.author.live)) return;
  const incoming = channel.read(turn);
  if (!incoming) return;
  const earlier = incoming.id === null ? undefined : climb.answered.get(incoming.id);
  const decision = earlier ?? (await decideOn(context, incoming));
  // A repeated refusal is still how this turn's last commit fared. A repeated acceptance does nothing.
  if (earlier?.type === 'request-refused') context.record(refused(earlier.id, earlier, earlier.commit));
  else context.record(earlier ? { type: 'request-repeated' } : decision);
  const answer = answerTo(decision);
  if (answer) channel.answer(answer, budgetFileOf(climb, Date.now()));
}

function refused(id: string | null, { reason, overBudget }: Refusal, commit: boolean): EventBody {
  return { type: 'request-refused', id, reason, overBudget, commit };
}

async function decideOn(context: Context, incoming: Incoming): Promise<EventBody> {
  const { id } = incoming;
  if ('fault' in incoming) return refused(id, { reason: incoming.fault, overBudget: false }, true);
  const { request } = incoming;
  const granted = refusalOfAnything(context.climb) ?? (await grant(context, id, request).catch(refusalOfTree));
  // Granting takes time, in which the climb may have been stopped.
  const decision = refusalOfAnything(context.climb) ?? granted;
  return 'type' in decision ? decision : refused(id, decision, request.type === 'sleep' || request.type === 'finish');
}

function refusalOfTree(error: unknown): Refusal {
  if (!(error instanceof UnfitTree)) throw error;
  return {
    reason: `Git cannot work on the tree: ${error.message}. Remove what is in the way, or add it to .gitignore.`,
    overBudget: false,
  };
}

async function grant(context: Context, id: string | null, request: Request): Promise<EventBody | Refusal> {
  switch (request.type) {
    case 'sleep':
      return grantSleep(context, id, request);
    case 'finish': {
      const { report, note, submit } = request;
      return { type: 'finish-accepted', id, tree: await context.snapshot(), report, note, submit };
    }
    case 'learned': {
      const full = {
        reason: `This climb has recorded ${bounds.lessonsPerClimb} entries, the most that one may.`,
        overBudget: false,
      };
      return context.climb.lessons.length < bounds.lessonsPerClimb
        ? { type: 'finding-learned', id, text: request.text }
        : full;
    }
    case 'pin':
      return { type: 'tree-pinned', id, name: request.name, tree: await context.snapshot() };
    case 'kill': {
      const jobs = jobsToKill(context.climb, request.job);
      return Array.isArray(jobs) ? { type: 'jobs-killed', id, jobs } : jobs;
    }
    case 'restore':
      return restore(context, id, request.job);
  }
}

async function grantSleep(context: Context, id: string | null, request: SleepRequest): Promise<EventBody | Refusal> {
  const { climb } = context;
  const { note, submit, wake } = request;
  const launches = request.launches.map((launch) => acceptedLaunch(climb.config, launch));
  const refusal =
    (await refusalOfMisfit(context, launches)) ??
    refusalOfInputs(context, launches) ??
    refusalOfSleep(climb, request, Date.now());
  if (refusal) return refusal;
  const tree = await context.snapshot();
  const outOfScope = submit && (await refusalOfScope(context, tree));
  return outOfScope ?? { type: 'sleep-accepted', id, sleep: climb.used.sleeps + 1, tree, launches, note, submit, wake };
}

async function refusalOfMisfit({ compute }: Context, launches: AcceptedLaunch[]): Promise<Refusal | undefined> {
  for (const { name, gpus, minutes } of launches) {
    const misfit = await compute.misfit({ gpus, seconds: minutes * 60 });
    if (misfit)
      return {
        reason: `Launch ${name} could never run: it ${misfit}. Cancel it, and ask for less.`,
        overBudget: false,
      };
  }
  return undefined;
}
