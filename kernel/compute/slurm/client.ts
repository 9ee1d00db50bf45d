// How Slurm's programs are called, and what their failures mean.
import { oneLine } from '../../../shared/text.ts';
import { type Executed, exec, failureOf, plainEnv } from '../../system/exec.ts';
import { markVariables } from '../../system/strays.ts';

export const PROGRAMS = ['sbatch', 'squeue', 'scancel', 'scontrol', 'sinfo'];

const CALL_MS = 60_000;

/** What the programs need to find their cluster and their libraries. */
const PASSED_ON = ['SLURM_CONF', 'SLURM_CONF_SERVER', 'LD_LIBRARY_PATH'];

const SUBMIT_LIMIT = /SubmitJob|MaxSubmit/;
const PASSING =
  /timed out|unable to contact|temporarily|try again|zero bytes|socket|inactive or drain|available now|down, drained/i;

export interface Refusal {
  /** Slurm's own words. */
  cause: string;
  /** Whether asking again is pointless. */
  lasting: boolean;
}

export class Client {
  readonly #signal: AbortSignal | undefined;
  readonly #timeoutMs: number;

  constructor({ signal, timeoutMs = CALL_MS }: { signal?: AbortSignal; timeoutMs?: number } = {}) {
    this.#signal = signal;
    this.#timeoutMs = timeoutMs;
  }

  get isClosed(): boolean {
    return this.#signal?.aborted ?? false;
  }

  /**
   * sbatch sends its environment to the controller and the node, so it gets none of the operator's: no secret,
   * no SBATCH_* that would override an option, no SLURM_* of an allocation that the supervisor itself runs in.
   */
  call(argv: string[], input?: string): Promise<Executed> {
    const passed = Object.entries(process.env).filter(([name]) => PASSED_ON.includes(name));
    const env = { ...plainEnv(), ...Object.fromEntries(passed) };
    // A job that inherited the supervisor's mark would be ended by the next supervisor, as a stray.
    const unmarked = ['env', ...Object.keys(markVariables()).flatMap((name) => ['-u', name]), ...argv];
    return exec(unmarked, { env, input, timeoutMs: this.#timeoutMs, signal: this.#signal });
  }

  /** A program's output, or undefined if it failed. */
  async ask(argv: string[]): Promise<string | undefined> {
    const { code, cut, stdout } = await this.call(argv);
    return code === 0 && !cut ? stdout.toString() : undefined;
  }

  /** sbatch exits 1 whatever went wrong. A refusal lasts only if it came from a controller that answers. */
  async refusalOf(result: Executed): Promise<Refusal> {
    const cause = causeOf(result);
    if (result.code === 127) return { cause, lasting: true };
    if (result.code === null || PASSING.test(cause) || isSubmitLimit(cause)) return { cause, lasting: false };
    // With a backup controller, ping fails if either is down.
    return { cause, lasting: /is UP/.test((await this.call(['scontrol', 'ping'])).stdout.toString()) };
  }
}

export function causeOf(result: Executed): string {
  return oneLine(failureOf(result).replace(/\b(sbatch|squeue|scancel): error: /g, ''), 300).replace(/\.$/, '');
}

/** Whether the user has as many jobs in the queue as the site allows. */
export function isSubmitLimit(cause: string): boolean {
  return SUBMIT_LIMIT.test(cause);
}
