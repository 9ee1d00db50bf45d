// A repository that is given as a URL.
import { existsSync } from 'node:fs';
import type { Origin } from '../climb/events.ts';
import { BelayError } from '../system/errors.ts';
import { failureOf } from '../system/exec.ts';
import { Git } from '../system/git.ts';
import { loginVariables, splitLogin } from '../system/git-login.ts';
import { isServing } from '../system/reach.ts';

const LISTING_MS = 30_000;

export function isUrl(repo: string): boolean {
  return /^([a-z][a-z0-9+.-]*:\/\/|[\w.-]+@[\w.-]+:)/i.test(repo) && !existsSync(repo);
}

/** Proves that the URL leads to a repository with a commit. The origin holds no login. */
export async function reachRemote(repo: string): Promise<Origin> {
  const { location, login } = splitLogin(repo);
  const git = Git.operator('/');
  const options = { timeoutMs: LISTING_MS, env: loginVariables(location, login) };
  const listing = await git.attempt(['ls-remote', '--', location, 'HEAD'], options);
  if (listing.code === 0 && listing.stdout.length > 0) return { kind: 'url', location, branch: null };
  if (listing.code === 0) throw new BelayError('usage', `${location} has no commit at HEAD. Push one first.`);
  const cause = `${location} cannot be read: ${failureOf(listing).replace(/\.$/, '')}.`;
  // Git exits 128 whatever went wrong, and its words vary with the transport.
  const rewritten = (await git.ask(['ls-remote', '--get-url', '--', location])) ?? location;
  if (listing.timedOut || !(await isServing(rewritten))) {
    throw new BelayError(
      'unavailable',
      `${cause} Its server is down or out of reach. Try again, or check the address.`,
    );
  }
  throw new BelayError('refused', `${cause} Check the URL and your access to it, with git ls-remote.`);
}
