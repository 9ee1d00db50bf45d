import type { AgentConfig } from '../config/agent.ts';

export type Api = 'anthropic' | 'openai';

/** What Belay knows of an agent that someone else makes. */
export interface Product {
  package: string;
  api: Api;
  url: string;
  urlVariable: string;
  keyVariable: string;
  /** A subscription's login: in a variable, or in a file below the home folder. */
  login: { variable?: string; file: string; command: string };
  /** Whether it works out what a run cost, and can stop at a limit. */
  knowsCost: boolean;
}

const PRODUCTS: Record<AgentConfig['kind'], Product | undefined> = {
  claude: {
    package: '@anthropic-ai/claude-code',
    api: 'anthropic',
    url: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    login: { variable: 'CLAUDE_CODE_OAUTH_TOKEN', file: '.claude/.credentials.json', command: 'claude setup-token' },
    knowsCost: true,
  },
  codex: {
    package: '@openai/codex',
    api: 'openai',
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    login: { file: '.codex/auth.json', command: 'codex login' },
    knowsCost: false,
  },
  command: undefined,
};

export function productOf({ kind }: Pick<AgentConfig, 'kind'>): Product | undefined {
  return PRODUCTS[kind];
}

/** Where the relay sends an agent's requests. Undefined if the agent has no relay. */
export function relayedUrl(config: AgentConfig): string | undefined {
  return config.auth === 'direct' ? undefined : (config.base_url ?? productOf(config)?.url);
}

/** Whether the meter of dollars depends on the agent's own word. */
export function reportsOwnCost(config: AgentConfig): boolean {
  return Boolean(productOf(config)?.knowsCost) && !(config.prices && relayedUrl(config));
}
