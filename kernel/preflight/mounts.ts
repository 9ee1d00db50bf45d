import { existsSync, realpathSync } from 'node:fs';
import { CHANNEL } from '../../shared/channel.ts';
import type { Scope } from '../config/benchmark.ts';
import { hostPath } from '../config/paths.ts';
import { scopeTest } from '../gate/scope.ts';
import { BelayError } from '../system/errors.ts';
import { isWithin } from '../system/files.ts';
import type { Passed } from './checks.ts';
import type { Facts } from './facts.ts';
import { type CommittedFile, SUBMODULE_MODE } from './repository.ts';

/** Whether every mount can appear where the configuration wants it. */
export async function checkGrants(facts: Facts): Promise<Passed> {
  const { sandbox, setup, scope, repo_mounts: inRepository = [] } = await facts.config();
  await facts.mounts();
  const committed = inRepository.length > 0 || setup?.keep.length ? await facts.files() : [];
  // A mount can cover a submodule's empty folder. With no sandbox, a link would have to replace it.
  const isCovered = ({ mode, path }: CommittedFile) =>
    mode === SUBMODULE_MODE && sandbox.kind !== 'none' && inRepository.some((mount) => mount.path === path);
  const files = committed.filter((file) => !isCovered(file));
  const covered = (setup?.keep ?? []).flatMap((kept) =>
    [...sandbox.mounts, ...inRepository.map(({ path }) => path)]
      .filter((mount) => mount !== '~' && isWithin(kept, mount.replace(/\/+$/, '')))
      .map((mount) => `The setup cannot write ${kept}, because ${mount} is mounted read-only. Drop one of the two.`),
  );
  const frozen = checkKept(setup?.keep ?? [], committed, scope);
  refuse([...inRepository.flatMap(({ path }) => clash(path, files) ?? []), ...covered, ...frozen.faults]);
  return { summary: sandbox.mounts.join(', ') || 'none', warnings: frozen.warnings };
}

/** What the setup keeps lies over every snapshot, and so over whatever is committed there. */
function checkKept(keep: string[], committed: CommittedFile[], scope: Scope | undefined) {
  const files = committed.filter(({ mode }) => mode !== SUBMODULE_MODE).map(({ path }) => path);
  const isInScope = scopeTest(scope);
  const faults = keep
    .filter((kept) => files.includes(kept))
    .map(
      (kept) => `setup.keep names the committed file ${kept}. Commit it as the setup leaves it, and drop it from keep.`,
    );
  const warnings = keep.flatMap((kept) => {
    const file = scope && files.find((path) => isWithin(path, kept) && isInScope(path));
    return file
      ? `${file} is in the scope, but setup.keep freezes ${kept}, so no edit there reaches a job or the gate.`
      : [];
  });
  return { faults, warnings };
}

export function checkMounts(mounts: readonly string[], home: string): void {
  refuse(
    mounts.flatMap((mount) => {
      const path = hostPath(mount);
      if (!existsSync(path)) return `The mount ${path} does not exist. Create it, or drop it.`;
      if (path !== '/' && !isWithin(realpathSync(path), realpathSync(home))) return [];
      return `The mount ${path} would show Belay's own state. Mount a folder outside ${home}.`;
    }),
  );
}

function clash(path: string, files: CommittedFile[]): string | undefined {
  if (isWithin(path, '.git') || isWithin(path, CHANNEL))
    return `${path} cannot be mounted into the repository. Drop it.`;
  const file = files.find((file) => isWithin(file.path, path) || isWithin(path, file.path));
  if (!file) return undefined;
  const remedy = 'Mount only what git does not track, or write the absolute path, which puts nothing under /repo.';
  return `The mount ${path} would hide the committed ${file.path}. ${remedy}`;
}

function refuse(faults: string[]): void {
  if (faults.length > 0) throw new BelayError('usage', faults.join('\n'));
}
