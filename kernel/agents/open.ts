import type { AgentConfig } from '../config/schema.ts';
import type { Agent } from './agent.ts';
import { commandAgent } from './command.ts';

export function openAgent(config: AgentConfig): Agent {
  switch (config.kind) {
    case 'command':
      return commandAgent(config);
  }
}
