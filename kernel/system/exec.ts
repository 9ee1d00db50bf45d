import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { oneLine } from '../../shared/text.ts';
import { MEGABYTE } from './bounds.ts';
import { onlyStandard } from './descriptors.ts';
import { BelayError, codeOf, tolerate } from './errors.ts';
import { statOf } from './files.ts';
import { kill } from './processes.ts';
import { markVariables } from './strays.ts';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export interface ExecOptions {
  timeoutMs: number;
  /** The whole environment. By default only PATH and a fixed locale. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** With a promise, the time limit counts from when it settles. */
  input?: string | Buffer | Promise<string>;
  /** Output beyond this is dropped, and `cut` says so. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface Executed {
  /** Null if it was killed; 127 if there is no such program. */
  code: number | null;
  timedOut: boolean;
  cut: boolean;
  stdout: Buffer;
  stderr: string;
}

/** The environment for the kernel's own helpers: none of the operator's secrets or settings. */
export function plainEnv(): NodeJS.ProcessEnv {
  return { PATH: [...searchPath(), SYSTEM_PATH].join(':'), LC_ALL: 'C' };
}

/** Runs a program to its end, or kills it with its process group at the time limit. */
export function exec([program = '', ...args]: readonly string[], options: ExecOptions): Promise<Executed> {
  const { timeoutMs, env = plainEnv(), cwd = '/', input, maxBytes = 32 * MEGABYTE, signal } = options;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      env: { ...env, ...markVariables() },
      cwd,
      detached: true,
      stdio: onlyStandard('pipe'),
    }) as ChildProcessWithoutNullStreams;
    const stdout: Buffer[] = [];
    let [bytes, stderr, timedOut] = [0, '', false];
    const end = () => {
      if (child.pid && child.exitCode === null && child.signalCode === null) kill(-child.pid);
      child.stdout.destroy();
      child.stderr.destroy();
    };
    let timer: NodeJS.Timeout | undefined;
    const begin = (data: string | Buffer | undefined) => {
      if (child.stdout.destroyed) return;
      timer = setTimeout(() => {
        timedOut = true;
        end();
      }, timeoutMs);
      child.stdin.end(data);
    };
    signal?.addEventListener('abort', end);
    child.stdout.on('data', (piece: Buffer) => {
      if (bytes < maxBytes) stdout.push(piece);
      bytes += piece.length;
    });
    child.stderr.setEncoding('utf8').on('data', (piece: string) => {
      stderr = (stderr + piece).slice(-4000);
    });
    // A program is free to exit without reading its input.
    child.stdin.on('error', () => {});
    if (input instanceof Promise) void input.then(begin);
    else begin(input);
    child.on('error', (error) => {
      if (codeOf(error) === 'ENOENT') stderr = `${program}: not found`;
      else reject(error);
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      if (signal?.aborted) return reject(signal.reason);
      const missing = code !== null && code < 0;
      resolve({ code: missing ? 127 : code, timedOut, cut: bytes > maxBytes, stdout: Buffer.concat(stdout), stderr });
    });
  });
}

/** Why a program failed, in a line. */
export function failureOf({ timedOut, stderr, code, cut }: Executed): string {
  if (timedOut) return 'it did not answer in time';
  if (cut) return 'it printed too much';
  return oneLine(stderr, 600) || `exit code ${code}`;
}

/** The output of a program that is expected to work. `purpose` completes "Could not ...". */
export async function output(purpose: string, argv: readonly string[], options: ExecOptions): Promise<Buffer> {
  const result = await exec(argv, options);
  if (result.code === 0 && !result.cut) return result.stdout;
  throw new BelayError(result.timedOut ? 'unavailable' : 'refused', `Could not ${purpose}: ${failureOf(result)}`);
}

export function searchPath(): string[] {
  return (process.env.PATH ?? SYSTEM_PATH).split(':').filter((folder) => isAbsolute(folder));
}

export function findProgram(name: string, folders = searchPath()): string | undefined {
  const isProgram = (path: string) =>
    tolerate(['EACCES', 'ENOENT', 'ELOOP', 'ENOTDIR'], () => {
      accessSync(path, constants.X_OK);
      return statOf(path)?.isFile();
    });
  return (name.includes('/') ? [resolve(name)] : folders.map((folder) => join(folder, name))).find(isProgram);
}
