// A real pseudo-terminal with a shell in it, in a tmux of its own.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { shellLine } from '../../../shared/text.ts';
import { scratchFolder, waitFor } from '../../e2e/harness.js';

const servers = [];
afterAll(() => {
  for (const tmux of servers) tmux('kill-server');
});

/** Runs `belay` for a project. When it exits, the shell prints its exit code and whether the modes are as before. */
export function terminal({ env, repo, command }, words, { columns = 80, rows = 24, variables = {} } = {}) {
  const folder = scratchFolder();
  const [record, pid] = [join(folder, 'record'), join(folder, 'pid')];
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-S', join(folder, 'socket'), '-f', '/dev/null', ...args], {
      cwd: repo,
      env: { ...env, ...variables },
      encoding: 'utf8',
    });
  const belay = shellLine(['sh', '-c', 'echo $$ >"$0"; exec "$@"', pid, ...command, ...words]);
  const script = `read go; modes=$(stty -g); ${belay}; code=$?
[ "$(stty -g)" = "$modes" ] && echo "exit $code, modes restored" || echo "exit $code, modes spoilt"; read done`;
  tmux(
    'start-server',
    ';',
    'set',
    '-g',
    'status',
    'off',
    ';',
    'new',
    '-d',
    '-x',
    `${columns}`,
    '-y',
    `${rows}`,
    'sh',
    '-c',
    script,
  );
  servers.push(tmux);
  tmux('pipe-pane', `cat >${shellLine([record])}`, ';', 'send-keys', 'Enter');

  const screen = () => tmux('capture-pane', '-p');
  const shows = async (wanted) => {
    const holds = () => (typeof wanted === 'string' ? screen().includes(wanted) : wanted.test(screen()));
    await waitFor(holds, 60_000).catch(() => expect(screen()).toMatch(wanted));
    return screen();
  };
  return {
    screen,
    shows,
    pid: () => Number(readFileSync(pid, 'utf8')),
    /** Every byte that the terminal got. */
    received: () => readFileSync(record, 'utf8'),
    press: (...keys) => tmux('send-keys', ...keys),
    /** As another program would. */
    scribble: (text) => writeFileSync(tmux('display', '-p', '#{pane_tty}').trim(), text),
    paste: (text) => tmux('set-buffer', text, ';', 'paste-buffer', '-p'),
    resize: (x, y) => tmux('resize-window', '-x', `${x}`, '-y', `${y}`),
    /** Waits for the exit, checks that the terminal is as it was, and gives the normal screen. */
    async exits(code) {
      expect(await shows(/exit \d+, modes/)).toContain(`exit ${code}, modes restored`);
      expect(tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}').trim()).toBe('0 1 1');
      return screen();
    },
  };
}
