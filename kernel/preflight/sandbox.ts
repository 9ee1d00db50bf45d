import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxChoice } from '../climb/events.ts';
import { hostPath } from '../config/paths.ts';
import type { Config } from '../config/schema.ts';
import { execute } from '../sandbox/execute.ts';
import { grantedMounts } from '../sandbox/grants.ts';
import { openSandbox } from '../sandbox/open.ts';
import { BelayError } from '../system/errors.ts';
import { type Executed, failureOf, findProgram } from '../system/exec.ts';
import { isWithin, makeFolder } from '../system/files.ts';
import { removeTrees } from '../system/remove.ts';

const PROBE_MS = 60_000;

/** Proves that the configured sandbox works here, and finds out what it can do. It never picks another. */
export async function chooseSandbox(config: Config, home: string): Promise<SandboxChoice> {
  checkMounts(config.sandbox.mounts, home);
  if (config.sandbox.kind === 'none') return { kind: 'none' };
  const program = findProgram('bwrap');
  if (!program) {
    throw new BelayError('refused', 'bubblewrap (bwrap) is not installed. Install it: sudo apt-get install bubblewrap');
  }
  const layered = { kind: 'bubblewrap', program, overlays: true } as const;
  // A deletion is a whiteout, which not every file system can hold.
  const overlay = await probe(layered, config, home, ['rmdir', 'lower']);
  if (overlay.code === 0) return layered;
  const copied = { ...layered, overlays: false };
  const plain = await probe(copied, config, home, ['true']);
  if (plain.code === 0) return copied;
  throw new BelayError(
    'refused',
    `bubblewrap cannot make a sandbox here: ${failureOf(plain)}. ${remedyFor(plain.stderr)}`,
  );
}

/** Runs a command as a job would be run, on a tree that holds one folder, `lower`. */
export async function probe(choice: SandboxChoice, config: Config, home: string, argv: string[]): Promise<Executed> {
  const scratch = mkdtempSync(join(makeFolder(join(home, 'probes')), 'probe-'));
  try {
    const layer = join(scratch, 'layer');
    makeFolder(join(layer, 'lower'));
    const tree = { kind: 'view' as const, layers: [layer], scratch: join(scratch, 'tree') };
    const spec = { argv, tree, scratch, mounts: grantedMounts(config.sandbox.mounts) };
    return await execute(openSandbox(choice, home), spec, { timeoutMs: PROBE_MS });
  } finally {
    await removeTrees([scratch]);
  }
}

export function checkMounts(mounts: readonly string[], home: string): void {
  for (const mount of mounts) {
    const path = hostPath(mount);
    if (!existsSync(path)) throw new BelayError('usage', `The mount ${path} does not exist. Create it, or drop it.`);
    if (path === '/' || isWithin(realpathSync(path), realpathSync(home))) {
      throw new BelayError('usage', `The mount ${path} would show Belay's own state. Mount a folder outside ${home}.`);
    }
  }
}

function remedyFor(stderr: string): string {
  if (/Unknown option/.test(stderr)) return 'Belay needs bubblewrap 0.8 or newer; conda-forge has one.';
  if (/setuid/.test(stderr)) return 'Use a bubblewrap that is not setuid; conda-forge has one.';
  if (/RTM_NEWADDR|uid map/.test(stderr)) {
    return 'AppArmor restricts user namespaces: give bwrap a profile with "userns,", or run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0';
  }
  return 'It needs user namespaces: check sysctl user.max_user_namespaces, or in a container its seccomp profile. sandbox.kind = "none" runs with no protection.';
}
