import type { AgentConfig } from '../config/agent.ts';
import type { Agent } from './agent.ts';
import { claudeAgent } from './claude.ts';
import { codexAgent } from './codex.ts';
import { commandAgent } from './command.ts';

export function openAgent(config: AgentConfig): Agent {
  switch (config.kind) {
    case 'claude':
      return claudeAgent(config);
    case 'codex':
      return codexAgent(config);
    case 'command':
      return commandAgent(config);
  }
}
