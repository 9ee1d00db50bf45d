// A repository that is given as a URL.
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import type { Origin } from '../climb/events.ts';
import { BelayError } from '../system/errors.ts';
import { failureOf } from '../system/exec.ts';
import { Git } from '../system/git.ts';
import { loginVariables, splitLogin } from '../system/git-login.ts';

const LISTING_MS = 30_000;
const SECOND_QUESTION_MS = 10_000;
const PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'ssh:': 22, 'git:': 9418 };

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

/** Whether the URL's server is up. One without a server, such as file://, always is. */
async function isServing(location: string): Promise<boolean> {
  const url = URL.parse(splitLogin(location).location.replace(/^([\w.-]+@[\w.-]+):/, 'ssh://$1/'));
  const port = url && PORTS[url.protocol];
  if (!url || !port) return true;
  if (!(await accepts(url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || port)))) return false;
  if (!url.protocol.startsWith('http')) return true;
  const signal = AbortSignal.timeout(SECOND_QUESTION_MS);
  try {
    const refs = `${url.href.replace(/\/$/, '')}/info/refs?service=git-upload-pack`;
    const { status, body } = await fetch(refs, { redirect: 'manual', signal });
    await body?.cancel();
    return status < 500 && status !== 408 && status !== 429;
  } catch {
    // A server that takes the connection and fails the handshake will do so again.
    return url.protocol === 'https:' && !signal.aborted;
  }
}

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: SECOND_QUESTION_MS });
    for (const event of ['connect', 'error', 'timeout']) {
      socket.on(event, () => {
        socket.destroy();
        resolve(event === 'connect');
      });
    }
  });
}
