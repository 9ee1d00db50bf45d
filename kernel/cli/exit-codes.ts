import type { Status } from '../report/status.ts';
import type { ErrorKind } from '../system/errors.ts';

export const EXIT = { done: 0, refused: 1, usage: 2, open: 3, unavailable: 75 } satisfies Record<
  ErrorKind | 'done' | 'open',
  number
>;

export function exitCodeOf({ outcome }: Status): number {
  if (outcome === null) return EXIT.open;
  return outcome === 'failed' ? EXIT.refused : EXIT.done;
}
