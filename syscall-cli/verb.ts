import type { BudgetFile, Role } from '../shared/channel.ts';

export interface Flag {
  /** What stands for its value in the help. A flag without one is a switch. */
  value?: string;
  required?: boolean;
  repeats?: boolean;
  help: string;
}

/** A verb's command line, taken apart. */
export interface Given<FlagName extends string = string> {
  /** Every value of each flag that was given; a switch has one empty value. */
  flags: Partial<Record<FlagName, string[]>>;
  /** Everything from the first word that is no flag, or everything after `--`. */
  operands: string[];
  /** Whether `--` came before the operands. */
  separated: boolean;
}

export interface Verb<FlagName extends string = string> {
  name: string;
  /** Whose verb it is. Default: the author's. */
  role?: Role;
  summary: string;
  flags: Record<FlagName, Flag>;
  /** A verb without this takes none. With `text`, a word that starts with a dash is an operand too. */
  operands?: { usage: string; most?: number; text?: boolean };
  /** What `VERB --help` adds to the summary. */
  details?: string;
  /** Whether the help should list it in this climb. Default: always. */
  offered?(budget: BudgetFile): boolean;
  run(given: Given<FlagName>): void | Promise<void>;
}

/** Ties the flags that `run` reads to those that the verb declares. */
export function defineVerb<FlagName extends string>(verb: Verb<FlagName>): Verb<FlagName> {
  return verb;
}
