import { openSync } from 'node:fs';
import { listFolder, readText } from './files.ts';

const O_CLOEXEC = 0o2000000;

type Slot = 'ignore' | 'pipe' | number;

let covers: Slot[] | undefined;

/**
 * The `stdio` for a child that must get no descriptor but the three standard ones.
 *
 * Whatever started Belay may have left one open, which would reach every sandbox. Node withholds only the
 * low-numbered ones and a POSIX shell cannot close the rest, so the child gets /dev/null in their place.
 */
export function onlyStandard(slot: 'ignore' | 'pipe'): Slot[] {
  covers ??= coverInherited();
  return [slot, slot, slot, ...covers];
}

function coverInherited(): Slot[] {
  const inherited = listFolder('/proc/self/fdinfo').map(Number).filter(isInheritable);
  if (inherited.length === 0) return [];
  const nothing = openSync('/dev/null', 'r');
  return Array.from(
    { length: Math.max(...inherited) + 1 },
    (_, fd): Slot => (inherited.includes(fd) ? nothing : 'ignore'),
  ).slice(3);
}

function isInheritable(fd: number): boolean {
  const flags = readText(`/proc/self/fdinfo/${fd}`)?.match(/^flags:\s*(\d+)/m)?.[1];
  return fd > 2 && flags !== undefined && (Number.parseInt(flags, 8) & O_CLOEXEC) === 0;
}
