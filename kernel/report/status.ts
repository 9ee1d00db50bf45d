import type { Budget, JobState } from '../../shared/channel.ts';
import { budgetOf } from '../climb/budget.ts';
import type { Outcome } from '../climb/events.ts';
import { branchOf, type Climb, type Job, type Phase, phaseOf } from '../climb/state.ts';
import type { Owner } from '../store/owner.ts';
import type { ClimbPaths } from '../store/paths.ts';

export interface JobStatus {
  id: string;
  name: string;
  state: JobState;
  exit_code: number | null;
  metric: number | null;
  /** Its time limit. */
  minutes: number;
  /** How long it ran, or has run so far. */
  seconds: number;
  cause: string | null;
}

/** What `belay status --json` prints. Times are ISO 8601. */
export interface Status {
  id: string;
  state: Phase;
  state_since: string;
  waiting_on: 'jobs' | 'gate' | 'judge' | 'model' | null;
  outcome: Outcome | null;
  reason: string | null;
  turns: number;
  syscalls: boolean;
  supervisor: { host: string | null; pid: number | null; alive: boolean };
  goal: string;
  repository: string;
  workspace: string;
  branch: string;
  created_at: string;
  baseline: number | null;
  best: number | null;
  warnings: string[];
  last_words: string | null;
  budget: Budget;
  jobs: JobStatus[];
  submits: never[];
}

export function statusOf(climb: Climb, paths: ClimbPaths, owner: Owner | undefined, now: number): Status {
  const alive = !climb.ended && (owner?.alive ?? false);
  const state = phaseOf(climb);
  return {
    id: climb.id,
    state,
    state_since: new Date(climb.phaseSince).toISOString(),
    waiting_on: state !== 'authoring' && climb.open.size > 0 ? 'jobs' : null,
    outcome: climb.ended?.outcome ?? null,
    reason: climb.ended?.reason ?? null,
    turns: climb.author.turn,
    syscalls: climb.syscalls,
    supervisor: { host: owner?.identity.host ?? null, pid: owner?.identity.pid ?? null, alive },
    goal: climb.config.goal,
    repository: climb.origin.location,
    workspace: paths.workspace,
    branch: branchOf(climb.id),
    created_at: new Date(climb.createdAt).toISOString(),
    baseline: null,
    best: null,
    warnings: climb.warnings,
    last_words: climb.author.runs.findLast(({ lastWords }) => lastWords)?.lastWords ?? null,
    // The clock stands still while nobody supervises.
    budget: budgetOf(climb, alive ? now : (owner?.lastSeenAt ?? now)),
    jobs: [...climb.jobs.values()].map((job) => jobStatus(job, now)),
    submits: [],
  };
}

function jobStatus({ id, spec, state, result, minutes, startedAt }: Job, now: number): JobStatus {
  return {
    id,
    name: spec.launch.name,
    state,
    exit_code: result?.exitCode ?? null,
    metric: result?.metric ?? null,
    minutes,
    seconds: result?.seconds ?? (startedAt === null ? 0 : Math.min((now - startedAt) / 1000, minutes * 60)),
    cause: result?.cause ?? null,
  };
}
