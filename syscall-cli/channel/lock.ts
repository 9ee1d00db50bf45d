import { statSync } from 'node:fs';
import type { Server } from 'node:net';
import { duration } from '../../shared/text.ts';
import { codeOf, giveUp } from '../failure.ts';
import { poller, timing } from '../timing.ts';
import { channelPath } from './location.ts';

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

async function acquire(): Promise<Server> {
  const { dev, ino } = statSync(channelPath, { bigint: true });
  const pause = poller();
  for (let waitedMs = 0; waitedMs < timing.lockMs; waitedMs += await pause()) {
    const lock = await listen(`\0belay-channel-${dev}-${ino}`);
    if (lock) return lock;
  }
  giveUp(
    `Another call of this tool has held the channel for ${duration(timing.lockMs / 1000)}. ` +
      'Nothing has changed. Let it end, then run the same command again.',
  );
}

function listen(name: string): Promise<Server | undefined> {
  // Loaded here, so that the verbs that only read do not pay for it.
  const server = process.getBuiltinModule('node:net').createServer();
  return new Promise((resolve, reject) => {
    server.once('error', (error) => (codeOf(error) === 'EADDRINUSE' ? resolve(undefined) : reject(error)));
    server.listen(name, () => resolve(server));
  });
}
