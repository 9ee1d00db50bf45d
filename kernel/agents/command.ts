import { lastLineOf, MAIN } from '../compute/logs.ts';
import type { AgentConfig } from '../config/schema.ts';
import type { Agent } from './agent.ts';

/** Any program, started anew for each turn. What it should remember, it keeps in its home folder. */
export function commandAgent({ command = [] }: AgentConfig): Agent {
  return {
    invoke: () => ({ argv: command, env: {} }),
    read: (folder, failed) => ({ lastWords: lastLineOf(folder, MAIN, failed) }),
  };
}
