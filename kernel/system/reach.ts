import { connect } from 'node:net';
import { splitLogin } from './git-login.ts';

const SECOND_QUESTION_MS = 10_000;
const PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'ssh:': 22, 'git:': 9418 };

/** Whether the URL's server is up. One without a server, such as file://, always is. */
export async function isServing(location: string): Promise<boolean> {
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
