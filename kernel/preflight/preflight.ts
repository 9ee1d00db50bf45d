import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Origin, SandboxChoice } from '../climb/events.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { unsetVariables } from '../config/variables.ts';
import { BelayError, messageOf } from '../system/errors.ts';
import { listFolder, makeFolder } from '../system/files.ts';
import { checkBenchmark } from './benchmark.ts';
import { findOrigin, repositoryWarnings } from './repository.ts';
import { chooseSandbox } from './sandbox.ts';

export interface PreflightOptions {
  /** A folder or a git URL. Default: the working folder. */
  repo?: string;
  /** Default: `belay.toml` in the repository's folder. */
  config?: string;
  goal?: string;
}

export interface Cleared {
  origin: Origin;
  config: Config;
  sandbox: SandboxChoice;
  warnings: string[];
}

/** Checks all that can be checked before anything is spent. */
export async function preflight(options: PreflightOptions, home: string): Promise<Cleared> {
  const origin = await findOrigin(options.repo ?? '.');
  const config = loadConfig(configFile(origin, options.config), options.goal);
  makeHome(home);
  const [sandbox, warnings] = await Promise.all([chooseSandbox(config, home), repositoryWarnings(origin)]);
  warnings.push(...(await checkBenchmark(config, origin, home)));
  if (sandbox.kind === 'none') {
    warnings.push('sandbox.kind is "none": the author and its jobs can read, change and reach all that you can.');
  }
  for (const name of unsetVariables(config)) warnings.push(`${name} is not set here, so it is not passed through.`);
  return { origin, config, sandbox, warnings };
}

function configFile(origin: Origin, chosen: string | undefined): string {
  if (chosen !== undefined) return resolve(chosen);
  if (origin.kind === 'folder') return join(origin.location, 'belay.toml');
  throw new BelayError('usage', 'A repository given as a URL cannot grant itself anything. Pass --config FILE.');
}

function makeHome(home: string): void {
  try {
    // A folder that already holds other things is not Belay's to close; what Belay makes in it is private.
    if (listFolder(makeFolder(home)).length === 0) chmodSync(home, 0o700);
    makeFolder(join(home, 'climbs'));
  } catch (error) {
    throw new BelayError('refused', `Belay cannot keep its state in ${home}: ${messageOf(error)}. Set BELAY_HOME.`);
  }
}
