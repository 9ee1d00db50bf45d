import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxChoice } from '../climb/events.ts';
import { execute } from '../sandbox/execute.ts';
import { openSandbox } from '../sandbox/open.ts';
import type { SandboxSpec } from '../sandbox/sandbox.ts';
import type { Executed } from '../system/exec.ts';
import { makeFolder } from '../system/files.ts';
import { removeTrees } from '../system/remove.ts';

const PROBE_MS = 60_000;

/** Runs a command as a job would be run, on a tree that holds one folder, `lower`. */
export async function probe(
  choice: SandboxChoice,
  home: string,
  more: Pick<SandboxSpec, 'argv'> & Partial<SandboxSpec>,
): Promise<Executed> {
  const scratch = mkdtempSync(join(makeFolder(join(home, 'probes')), 'probe-'));
  try {
    const layer = join(scratch, 'layer');
    makeFolder(join(layer, 'lower'));
    const tree = { kind: 'view' as const, layers: [layer], scratch: join(scratch, 'tree') };
    return await execute(openSandbox(choice, home), { ...more, tree, scratch }, { timeoutMs: PROBE_MS });
  } finally {
    await removeTrees([scratch]);
  }
}
