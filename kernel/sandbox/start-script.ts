import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellLine } from '../../shared/text.ts';
import { makeFolder } from '../system/files.ts';
import type { SandboxSpec } from './sandbox.ts';

/**
 * Writes the script that is a sandbox's first program, and returns its folder.
 *
 * Variables and arguments travel in it, and not on a command line, so that no secret shows in a process
 * list and no LD_PRELOAD of an author's reaches a program outside the sandbox.
 */
export function writeStartScript(spec: SandboxSpec, defaults: Record<string, string>, prelude: string[] = []): string {
  const folder = makeFolder(join(spec.scratch, 'start'));
  const env = { LANG: 'C.UTF-8', ...defaults, ...spec.env };
  const lines = [
    // Tells the runner that the sandbox stands: from here on, a failure is the command's own.
    '{ echo >&4; } 2>/dev/null; exec 4>&-',
    ...prelude,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: shell syntax
    spec.stdin === undefined ? 'exec </dev/null' : 'exec <"${0%/*}/stdin"',
    ...Object.entries(env).map(([name, value]) => shellLine(['export', `${name}=${value}`])),
    shellLine(['exec', ...spec.argv]),
  ];
  if (spec.stdin !== undefined) writeFileSync(join(folder, 'stdin'), spec.stdin, { mode: 0o600 });
  writeFileSync(join(folder, 'sandbox'), `${lines.join('\n')}\n`, { mode: 0o600 });
  return folder;
}
