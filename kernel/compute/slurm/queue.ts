// What squeue says. It needs no accounting server, but forgets a job some minutes after its end.
import { oneLine } from '../../../shared/text.ts';

/** A job, or one task of an array. */
export interface Row {
  name: string;
  /** As scancel takes it: `12`, or `12_3`. */
  id: string;
  /** Its place in its array, or 0. */
  index: number;
  state: string;
  seconds: number;
  /** Empty if it never got one. */
  node: string;
  reason: string;
}

const FINAL = new Set(
  'BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED REVOKED TIMEOUT'.split(' '),
);

/** A state that Belay does not know is not taken for an end. */
export function isFinal({ state }: Row): boolean {
  return FINAL.has(state);
}

/** By name, because a list of ids fails if Slurm has forgotten one, and a submit that timed out gave no id. */
export function queueCommand(names: string[]): string[] {
  const scope = ['--me', '--all', '--states=all', `--name=${names.join(',')}`];
  return ['squeue', ...scope, '--noheader', '--array', '--format=%j|%F|%K|%T|%M|%N|%r'];
}

export function parseQueue(text: string): Row[] {
  const lines = text.matchAll(/^([^|\n]+)\|(\d+)\|(\d+|N\/A)\|(\w+)\|([^|\n]*)\|([^|\n]*)\|(.*)$/gm);
  return [...lines].map(([, name = '', job = '', task, state = '', time = '', node = '', reason = '']) => ({
    name,
    id: task === 'N/A' ? job : `${job}_${task}`,
    index: task === 'N/A' ? 0 : Number(task),
    state,
    seconds: secondsOf(time) ?? 0,
    node: oneLine(node),
    reason: reason === 'None' ? '' : oneLine(reason),
  }));
}

/** Reads `[days-][hours:]minutes:seconds`. Words such as `infinite` give undefined. */
export function secondsOf(time: string): number | undefined {
  const parts = /^(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)$/.exec(time.trim());
  if (!parts) return undefined;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = parts.slice(1).map((part) => Number(part ?? 0));
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}
