import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Origin } from '../climb/events.ts';
import { BelayError } from '../system/errors.ts';
import { failureOf } from '../system/exec.ts';
import { statOf } from '../system/files.ts';
import { Git } from '../system/git.ts';

export const SUBMODULE_MODE = '160000';

export interface CommittedFile {
  path: string;
  mode: string;
  bytes: number;
}

/** Finds the repository that the operator means. */
export async function findFolder(repo: string): Promise<Origin> {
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
  return [
    changes && `The climb starts from HEAD, without the uncommitted changes (${changes}). Commit them to include them.`,
    submodules && `The submodules (${submodules}) are empty folders in a climb, unless sandbox.mounts names them.`,
    lfs &&
      `The climb has only pointers for the files in Git LFS (${lfs}). To read the files, mount their folder by its absolute path.`,
  ].filter(Boolean);
}

export function describeOrigin({ kind, location, branch }: Origin): string {
  return kind === 'url' ? location : `${location}, ${branch ? `on ${branch}` : 'at a detached HEAD'}`;
}

/** What HEAD holds. Of a URL nothing is known before the clone. */
export async function committedFiles({ kind, location }: Origin): Promise<CommittedFile[]> {
  const listing = kind === 'url' ? '' : await Git.operator(location).ask(['ls-tree', '-r', '-l', '-z', 'HEAD']);
  const entries = (listing ?? '').matchAll(/(\d+) \w+ \w+ +(\S+)\t([^\0]*)\0/g);
  return [...entries].map(([, mode = '', size, path = '']) => ({ path, mode, bytes: Number(size) || 0 }));
}

/** The topmost paths of a working folder that git ignores. */
export async function ignoredPaths(folder: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const paths = ((await Git.operator(folder).ask(args)) ?? '').split('\0').filter(Boolean);
  return paths.map((path) => path.replace(/\/$/, ''));
}
