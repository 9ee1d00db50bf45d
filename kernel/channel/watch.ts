import { basename, dirname } from 'node:path';
import { watch } from 'chokidar';
import { channelFiles } from '../../shared/channel.ts';
import { bounds } from '../system/bounds.ts';
import { orUnfit, Unfit } from '../system/pinned.ts';
import type { Channel } from './channel.ts';

const EVENTS_BETWEEN_COUNTS = 200;

/** Gives a hint whenever `syscall.json` may have changed. Where watching fails, the poll finds the file. */
export function watchChannel(channel: Channel, hint: () => void): Disposable {
  if (isCrowded(channel)) return { [Symbol.dispose]: () => {} };
  const watcher = watch(channel.path, {
    depth: 0,
    followSymlinks: false,
    // The folder's own watch reports the file. Watching the file as well would follow it, were it a link.
    ignored: (path) => dirname(path) === channel.path,
  });
  let events = 0;
  watcher.on('raw', (_event, path) => {
    if (basename(path ?? '') === channelFiles.committed) hint();
    if (++events % EVENTS_BETWEEN_COUNTS === 0 && isCrowded(channel)) void watcher.close();
  });
  // A file made between the scan and the watch has no event.
  watcher.on('ready', hint);
  watcher.on('error', hint);
  return { [Symbol.dispose]: () => void watcher.close() };
}

function isCrowded(channel: Channel): boolean {
  try {
    using folder = channel.open();
    const names = orUnfit(() => folder.names(bounds.watchedEntries));
    return names instanceof Unfit || names.length >= bounds.watchedEntries;
  } catch {
    // Whatever is wrong with the channel is reported by the next read of it.
    return true;
  }
}
