import { join } from 'node:path';
import { limits } from '../../shared/limits.ts';
import { watchChannel } from '../channel/watch.ts';
import type { TurnExit } from '../climb/events.ts';
import { budgetFileOf, historyOf } from '../climb/for-author.ts';
import { AUTHOR } from '../climb/model-state.ts';
import type { Job, Run } from '../climb/state.ts';
import { nextTurnNumber } from '../climb/turns.ts';
import { cancelledAt, readSteps, timedOut, wasKilled, writeJob } from '../compute/job-folder.ts';
import { likelyBreachOf } from '../compute/limits.ts';
import { Log, MAIN } from '../compute/logs.ts';
import { grantedVariables } from '../config/variables.ts';
import { briefText } from '../prompts/brief.ts';
import { recapText } from '../prompts/digest.ts';
import { promptText } from '../prompts/wake.ts';
import { throwAway } from '../store/trash.ts';
import { bounds } from '../system/bounds.ts';
import { replaceFile } from '../system/files.ts';
import { concludeAgent } from './agent-reports.ts';
import { findAgent, startAgent } from './agent-runs.ts';
import type { Context } from './context.ts';
import { scriptOf, stepOf } from './environment.ts';
import { answerRequest } from './requests.ts';
import { keptMounts } from './setup.ts';

const scratchOf = ({ paths }: Context, run: number) => join(paths.scratch, `turn-${run}`);

function sitterOf({ climb: { config }, literals }: Context) {
  return { seat: AUTHOR, config: config.agent, variables: grantedVariables(config, literals, 'agent') };
}

/** A turn runs under a runner as a job does, so that its limits hold without a supervisor. */
export async function startTurn(context: Context): Promise<void> {
  const { climb, paths, channel } = context;
  const { author, config } = climb;
  const found = await findAgent(context, sitterOf(context));
  if (climb.halting || climb.finishing) return;
  const keepStaged = author.next.kind === 'refusal' || author.next.kind === 'nudge';
  const [turn, run] = [nextTurnNumber(author), author.runs.length + 1];
  context.record({ type: 'turn-started', turn, run });

  const now = Date.now();
  if (climb.syscalls) {
    const budget = budgetFileOf(climb, now);
    const knowledge = context.lessons.knowledge.newest(bounds.knowledgeEntries);
    channel.install({ brief: briefText(climb, now), budget, history: historyOf(climb), knowledge, keepStaged });
  }
  const agent = startAgent(context, found, {
    tree: paths.workspace,
    home: paths.authorHome,
    scratch: scratchOf(context, run),
  });
  context.turnResources.push(agent);
  const recap = agent.forgot ? recapText(climb, now, agent.forgot) : '';
  const prompt = recap + promptText(climb, now, (job) => tailsOf(context, job));
  const step = stepOf(context, {
    name: MAIN,
    seconds: config.agent.turn_minutes * 60,
    ...agent.spec,
    env: { ...agent.spec.env, BELAY_TURN: String(turn) },
    stdin: prompt,
    tree: { kind: 'write', path: paths.workspace },
    home: { kind: 'write', path: paths.authorHome },
    mounts: [
      ...agent.spec.mounts,
      ...keptMounts(context, paths.keptChanges),
      ...(climb.syscalls && context.sandbox.mounts ? channel.mounts : []),
    ],
    scratch: scratchOf(context, run),
  });
  writeJob(paths.run(run), { ...scriptOf(context, [step]), heedCancel: true });
  context.runners.start(paths.run(run));
  replaceFile(join(paths.run(run), 'prompt'), prompt);
  if (climb.syscalls) context.turnResources.push(watchChannel(channel, context.hints.give), heartbeat(context));
}

function tailsOf({ paths }: Context, job: Job) {
  const tail = (stream: 'stdout' | 'stderr') => new Log(paths.job(job.id), job.result?.step ?? MAIN, stream).tail();
  return { stdout: tail('stdout'), stderr: tail('stderr') };
}

function heartbeat({ tasks, channel }: Context): Disposable {
  const timer = setInterval(() => tasks.run('heartbeat', () => channel.showLife()), limits.heartbeatMs);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Answers the live turn's request, if it has one, and notices its end. */
export async function watchTurn(context: Context): Promise<void> {
  const { climb, paths } = context;
  const { live } = climb.author;
  if (!live) return;
  const folder = paths.run(live.run.run);
  const { state } = await context.runners.look(folder, climb.config.agent.turn_minutes * 60);
  const over = state === 'ended' || state === 'lost';
  // The look comes first, so that a request written in the turn's last instant is still read.
  if (climb.syscalls && !live.orphaned && !climb.halting) await answerRequest(context, { over });
  if (!over) return;
  context.releaseTurn();
  const exit = exitOf(context, live.run);
  // An agent whose relay went with its supervisor fails through no fault of its own.
  const { events, lastWords } = concludeAgent(
    climb,
    sitterOf(context),
    folder,
    live.orphaned ? { how: 'ended' } : exit,
  );
  context.record(...events, { type: 'turn-ended', turn: live.run.turn, exit, lastWords });
  throwAway(paths, scratchOf(context, live.run.run));
}

function exitOf({ paths, climb }: Context, { run }: Run): TurnExit {
  const [step] = readSteps(paths.run(run));
  if (cancelledAt(paths.run(run)) !== undefined && (!step || wasKilled(step))) return { how: 'ended' };
  if (!step) return { how: 'lost' };
  const limit =
    step.code === 0 ? undefined : (step.breach ?? likelyBreachOf(paths.run(run), MAIN, climb.config.sandbox));
  return timedOut(step, climb.config.agent.turn_minutes * 60)
    ? { how: 'timed-out' }
    : { how: 'exited', code: step.code, limit };
}

export async function endTurn({ climb, paths, runners }: Context): Promise<void> {
  if (climb.author.live) await runners.cancel(paths.run(climb.author.live.run.run));
}
