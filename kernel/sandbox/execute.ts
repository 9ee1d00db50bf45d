import { join } from 'node:path';
import { type ExecOptions, type Executed, exec, output } from '../system/exec.ts';
import type { Sandbox, SandboxSpec } from './sandbox.ts';

/** Runs a short command of the kernel's own in a sandbox. Unlike a job, it ends with its supervisor. */
export async function execute(
  sandbox: Sandbox,
  spec: Pick<SandboxSpec, 'argv' | 'tree' | 'scratch'> & Partial<Omit<SandboxSpec, 'gpus'>>,
  options: Pick<ExecOptions, 'timeoutMs' | 'signal' | 'input'>,
): Promise<Executed> {
  const home = { kind: 'view', layers: [], scratch: join(spec.scratch, 'home') } satisfies SandboxSpec['home'];
  const { prepare, start } = sandbox.command({ env: {}, mounts: [], network: false, home, ...spec });
  for (const argv of prepare) await output('prepare a sandbox', argv, options);
  return exec(
    start.filter((word) => typeof word === 'string'),
    { ...options, env: {} },
  );
}
