import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { loadConfig } from '../../../kernel/config/load.ts';
import { checkAgent } from '../../../kernel/preflight/agent.ts';
import { scratchFolder, writeFiles } from '../../e2e/harness.js';

const URL = 'http://127.0.0.1:9';

beforeEach(() => {
  for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY']) vi.stubEnv(name, 'dummy');
  for (const name of ['ANTHROPIC_BASE_URL', 'OPENAI_BASE_URL', 'CLAUDE_CODE_OAUTH_TOKEN']) vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

async function check(agent, tables = {}) {
  const home = scratchFolder();
  vi.stubEnv('HOME', home);
  writeFiles(home, {
    'my agent': { text: '#!/bin/sh\necho codex-cli 1.2.3', mode: 0o755 },
    broken: { text: '#!/bin/sh\necho no library >&2; exit 1', mode: 0o755 },
    'belay.toml': stringify({ goal: 'x', agent: { kind: 'codex', command: './my agent', ...agent }, ...tables }),
  });
  const config = loadConfig(join(home, 'belay.toml'));
  return checkAgent(config.agent, config, { sandbox: { kind: 'none' }, home });
}

test.for([
  [{ command: '~/missing' }, {}, /missing is not a program.*npm install -g @openai\/codex/],
  [{ command: './broken' }, {}, /does not start in the sandbox: no library/],
  [{ key_env: 'BELAY_TEST_UNSET' }, {}, /^BELAY_TEST_UNSET is not set/],
  [{ key_env: 'sk-pasted-key' }, {}, /^(?![\s\S]*pasted)[\s\S]*name of a variable/],
  [{ env: ['OPENAI_API_KEY=two words'] }, {}, /OPENAI_API_KEY holds a space/],
  [{ base_url: 'http://me:secret@127.0.0.1' }, {}, /^(?![\s\S]*secret)[\s\S]*no user, password/],
  [{}, { sandbox: { env: ['OPENAI_API_KEY'] } }, /to every job/],
  [{}, { budget: { usd: 5 } }, /budget.usd cannot be enforced.*agent.prices/],
  [{ auth: 'direct', prices: { input: 1, output: 1 } }, { budget: { usd: 5 } }, /budget.usd cannot be enforced/],
  [{ auth: 'direct' }, { budget: { tokens: 5 } }, /budget.tokens cannot be enforced.*auth = "relay"/],
  [{ kind: 'command' }, { budget: { tokens: 5 } }, /budget.tokens cannot be enforced.*base_url/],
  [{ kind: 'command', key_env: 'OPENAI_API_KEY' }, {}, /key_env needs agent.base_url/],
])('%j with %j is refused with the cause', async ([agent, tables, cause]) => {
  await expect(check(agent, tables)).rejects.toThrow(cause);
});

test("the program and a gateway's address are fixed at the start", async () => {
  vi.stubEnv('OPENAI_BASE_URL', URL);
  expect(await check({ prices: { input: 1, output: 2 } }, { budget: { usd: 5, tokens: 5 } })).toMatchObject({
    agent: { command: [expect.stringMatching(/^\/.*\/my agent$/)], base_url: URL },
    summary: `codex 1.2.3, paid for by OPENAI_API_KEY, through the relay to ${URL}`,
    warnings: [],
  });
});
