import { closeSync, constants, fstatSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { parseJson } from '../../shared/json.ts';
import { limits } from '../../shared/limits.ts';
import { codeOf, refuse } from '../failure.ts';
import { inChannel } from './location.ts';

const LINES_BYTES = 256 * 1024 * 1024;

export type Read = { state: 'read'; text: string } | { state: 'missing' } | { state: 'unfit'; problem: string };

/** Reads a regular file of bounded size. With `tail`, a larger one gives its end rather than a problem. */
export function readText(path: string, mostBytes: number, { tail = false } = {}): Read {
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return { state: 'unfit', problem: 'is not a regular file' };
    if (stats.size > mostBytes && !tail) return { state: 'unfit', problem: `is larger than ${mostBytes} bytes` };
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, mostBytes));
    const length = readSync(descriptor, bytes, 0, bytes.length, stats.size - bytes.length);
    return { state: 'read', text: bytes.toString('utf8', 0, length) };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { state: 'missing' };
    return { state: 'unfit', problem: `cannot be read (${codeOf(error)})` };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readChannelFile(name: string): Read {
  return readText(inChannel(name), limits.requestBytes);
}

/** The value in a JSON file of the channel, or undefined where there is none to be had. */
export function readJson(name: string): unknown {
  const file = readChannelFile(name);
  return file.state === 'read' ? parseJson(file.text) : undefined;
}

/** The values in a JSON Lines file of the channel. A line that is cut short or damaged hides no other. */
export function readJsonLines(name: string): unknown[] {
  const file = readText(inChannel(name), LINES_BYTES, { tail: true });
  if (file.state === 'unfit')
    refuse(`${inChannel(name)} ${file.problem}. The kernel writes it anew for your next turn.`);
  return file.state === 'read' ? file.text.split('\n').map(parseJson) : [];
}

/** Replaces a file of the channel by rename, so that no reader sees half of it. */
export function writeJson(name: string, value: unknown): void {
  const draft = `.draft-${freshId()}`;
  try {
    writeFileSync(inChannel(draft), JSON.stringify(value), { flag: 'wx' });
    renameSync(inChannel(draft), inChannel(name));
  } catch (error) {
    remove(draft);
    throw error;
  }
}

export function remove(name: string): void {
  rmSync(inChannel(name), { recursive: true, force: true });
}

/** Sixteen characters that need to be unique, not secret; loading node:crypto would slow every start. */
export function freshId(): string {
  return Array.from({ length: 16 }, () => Math.floor(Math.random() * 36).toString(36)).join('');
}
