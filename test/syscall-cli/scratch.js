import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';

const BUILT = new URL('../../dist/syscall', import.meta.url);

/** A scratch repository with the built tool installed in its channel. It is removed when the test ends. */
export function scratch() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'belay-tool-')));
  const inChannel = (name) => join(root, '.autoresearch', name);
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    fs.rmSync(root, { recursive: true, force: true });
  });

  const write = (path, content, mode) => {
    const target = join(root, path);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(`${target}.new`, typeof content === 'string' ? content : JSON.stringify(content), { mode });
    fs.renameSync(`${target}.new`, target);
    return target;
  };
  const tool = write('.autoresearch/syscall', fs.readFileSync(BUILT, 'utf8'), 0o755);

  /** With `preload`, that script runs in the tool's process before the tool. */
  const start = (program, words, { cwd = root, preload } = {}) => {
    const env = { PATH: `${dirname(process.execPath)}:${process.env.PATH}` };
    if (preload) env.NODE_OPTIONS = `--require ${write('preload.cjs', preload)}`;
    const child = spawn(program, words, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    });
    return Object.assign(ended, { child });
  };

  const read = (name) =>
    fs.existsSync(inChannel(name)) ? JSON.parse(fs.readFileSync(inChannel(name), 'utf8')) : undefined;
  const run = (...words) => start(tool, words);

  return {
    root,
    tool,
    inChannel,
    write,
    read,
    run,
    runWith: (options, ...words) => start(tool, words, options),
    sh: (line) => start('sh', ['-c', line]),
    /** Runs a line that must succeed, and returns its standard output. */
    async ok(...words) {
      const result = await run(...words);
      expect(result).toMatchObject({ code: 0, stderr: '' });
      return result.stdout;
    },
    /** Runs a line that must be refused with nothing changed, and returns the reason. */
    async refused(...words) {
      const before = [read('request.json'), read('syscall.json')];
      const result = await run(...words);
      expect(result).toMatchObject({ code: 2, stdout: '' });
      expect([read('request.json'), read('syscall.json')]).toEqual(before);
      return result.stderr;
    },
  };
}

/** Plays the kernel's part in a scratch repository, one step at a time. */
export function standInKernel(repo, { left = {}, ...fields } = {}) {
  const meter = (name) => ({ used: 1, reserved: 0, held: 0, limit: name in left ? left[name] + 1 : null });
  const meters = ['launches', 'sleeps', 'job_minutes', 'gpu_hours', 'hours', 'tokens', 'usd'];
  const budget = Object.fromEntries(meters.map((name) => [name, meter(name)]));
  const file = { turn: 1, open: true, max_job_minutes: 240, budget, ...fields };
  const update = (changes) => repo.write('.autoresearch/budget.json', Object.assign(file, changes));
  update({});

  const request = () => vi.waitUntil(() => repo.read('syscall.json'), { timeout: 30_000, interval: 5 });
  return {
    update,
    request,
    /** Waits for a request, answers it, and returns it. */
    async answer(ok, reason) {
      const received = await request();
      fs.rmSync(repo.inChannel('syscall.json'));
      update({ open: !ok });
      repo.write('.autoresearch/answer.json', { id: received.id, ok, reason });
      return received;
    },
  };
}

/** A preload under which the tool's pauses take no time. `onPause` sees `elapsedMs`, `fs` and `channel`. */
export function fastClock(onPause = '') {
  return `
    const fs = require('node:fs');
    const channel = __dirname + '/.autoresearch/';
    let elapsedMs = 0;
    globalThis.setTimeout = (wake, pauseMs) => {
      elapsedMs += pauseMs;
      ${onPause};
      setImmediate(wake);
    };`;
}
