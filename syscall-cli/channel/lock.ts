import { statSync } from 'node:fs';
import { duration } from '../../shared/text.ts';
import { codeOf, giveUp } from '../failure.ts';
import { poller, timing } from '../timing.ts';
import { channelPath } from './location.ts';

interface Lock {
  close(): void;
}

interface PipeBinding {
  Pipe: new (type: number) => Lock & { bind(name: string): number };
  constants: { SERVER: number };
}

const EADDRINUSE = -98;

/**
 * Runs `act` while no other call of the tool changes this channel. The lock is the name of an abstract
 * unix socket, which Linux frees when its holder dies: unlike a lock file, it cannot go stale.
 */
export async function withLock<Result>(act: () => Result | Promise<Result>): Promise<Result> {
  const lock = await acquire();
  try {
    return await act();
  } finally {
    lock.close();
  }
}

async function acquire(): Promise<Lock> {
  const { dev, ino } = statSync(channelPath);
  const pause = poller();
  for (let waitedMs = 0; waitedMs < timing.lockMs; waitedMs += await pause()) {
    const lock = await claim(`\0belay-channel-${dev}-${ino}`);
    if (lock) return lock;
  }
  giveUp(
    `Another call of this tool has held the channel for ${duration(timing.lockMs / 1000)}. ` +
      'Nothing has changed. Let it end, then run the same command again.',
  );
}

/**
 * Binds the name, or finds it taken. Loading node:net and listening doubles the tool's own time, so the
 * handle beneath it is tried first. That is no public API: on any surprise, node:net does the same job.
 */
function claim(name: string): Lock | undefined | Promise<Lock | undefined> {
  try {
    const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
    const pipe = new Pipe(constants.SERVER);
    const status = pipe.bind(name);
    if (status === 0) return pipe;
    pipe.close();
    return status === EADDRINUSE ? undefined : listen(name);
  } catch {
    return listen(name);
  }
}

function listen(name: string): Promise<Lock | undefined> {
  const server = process.getBuiltinModule('node:net').createServer();
  return new Promise((resolve, reject) => {
    server.once('error', (error) => (codeOf(error) === 'EADDRINUSE' ? resolve(undefined) : reject(error)));
    server.listen(name, () => resolve(server));
  });
}
