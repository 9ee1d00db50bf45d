/** What to run in the sandbox for one turn. The prompt goes to its standard input. */
export interface Invocation {
  argv: string[];
  env: Record<string, string>;
}

export interface TurnReading {
  lastWords: string;
}

/** A kind of program that can take turns. */
export interface Agent {
  invoke(): Invocation;
  /** What the output in a turn's folder says. */
  read(folder: string, failed: boolean): TurnReading;
}
