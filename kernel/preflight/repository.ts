import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Origin } from '../climb/events.ts';
import { BelayError } from '../system/errors.ts';
import { failureOf, findProgram } from '../system/exec.ts';
import { statOf } from '../system/files.ts';
import { Git } from '../system/git.ts';

const URL = /^([a-z][a-z0-9+.-]*:\/\/|[\w.-]+@[\w.-]+:)/i;

/** Finds the repository that the operator means. */
export async function findOrigin(repo: string): Promise<Origin> {
  if (!findProgram('git')) throw new BelayError('refused', 'git is not installed. Install it: apt-get install git');
  if (URL.test(repo) && !existsSync(repo)) return { kind: 'url', location: repo, branch: null };
  const folder = resolve(repo);
  if (!statOf(folder)?.isDirectory()) {
    throw new BelayError('usage', `${folder} is not a folder. Name a git repository's folder or URL.`);
  }
  const git = Git.operator(folder);
  const top = await git.attempt(['rev-parse', '--show-toplevel']);
  const bare = top.code !== 0 && (await git.ask(['rev-parse', '--is-bare-repository'])) === 'true';
  if (top.code !== 0 && !bare) {
    const remedy = /not a git repository/.test(top.stderr)
      ? 'Run `git init` there and commit the files.'
      : failureOf(top);
    throw new BelayError('usage', `${folder} is not a git repository that Belay can use. ${remedy}`);
  }
  const location = bare ? folder : top.stdout.toString().replace(/\n$/, '');
  if (location !== realpathSync(folder) && existsSync(join(folder, 'belay.toml')) && !bare) {
    const remedy = `Move its belay.toml to ${location}, with commands and scope relative to that.`;
    throw new BelayError('usage', `${folder} is a subfolder, and a climb works on a whole repository. ${remedy}`);
  }
  if (!(await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']))) {
    throw new BelayError('usage', `${location} has no commit. A climb starts from HEAD, so commit the files first.`);
  }
  return { kind: 'folder', location, branch: (await git.ask(['symbolic-ref', '--quiet', '--short', 'HEAD'])) ?? null };
}

/** What the operator should know of the repository before a climb starts from it. */
export async function repositoryWarnings({ kind, location }: Origin): Promise<string[]> {
  if (kind === 'url') return [];
  const git = Git.operator(location);
  const found = async (args: string[], path: RegExp) => {
    const paths = [...((await git.ask(args)) ?? '').matchAll(path)].map((match) => match[1]);
    return `${paths.slice(0, 5).join(', ')}${paths.length > 5 ? ', …' : ''}`;
  };
  const [changes, submodules, lfs] = await Promise.all([
    found(['status', '--porcelain', '--', '.', ':!belay.toml'], /^...(.+)/gm),
    found(['ls-tree', '-r', '-d', 'HEAD'], /^160000 [^\t]+\t(.+)/gm),
    found(['grep', '-l', '^[^#]*filter=lfs', 'HEAD', '--', '*.gitattributes'], /^HEAD:(.+)/gm),
  ]);
  const remedy = 'Grant what the climb needs of them with sandbox.mounts.';
  return [
    changes && `The climb starts from HEAD, without the uncommitted changes (${changes}). Commit them to include them.`,
    submodules && `The climb starts with empty folders for the submodules (${submodules}). ${remedy}`,
    lfs && `The climb has only pointers for the files in Git LFS (${lfs}). ${remedy}`,
  ].filter(Boolean);
}
