import type { Config } from './schema.ts';

/** The values of `NAME=value` entries, by the table that sets them. They may be secrets. */
export type Literals = Record<string, Record<string, string>>;

/** The tables that grant variables. */
export const TABLES = ['agent', 'judge', 'sandbox'] as const;
type Table = (typeof TABLES)[number];

const nameOf = (entry: string) => entry.split('=')[0] ?? '';

/** The variables that a table sets as NAME=value. */
export function literalsOf({ env }: { env: string[] }): Record<string, string> {
  const set = env.filter((entry) => entry.includes('='));
  return Object.fromEntries(set.map((entry) => [nameOf(entry), entry.slice(entry.indexOf('=') + 1)]));
}

/** Splits a configuration into what a journal may hold, with only the names of variables, and the rest. */
export function splitLiterals(config: Config): { config: Config; literals: Literals } {
  const bare = structuredClone(config);
  const literals: Literals = {};
  for (const table of TABLES) {
    const keys = bare[table];
    if (!keys) continue;
    literals[table] = literalsOf(keys);
    keys.env = keys.env.map(nameOf);
  }
  return { config: bare, literals };
}

/** The variables that a table grants. Those that pass through come from this process's environment. */
export function grantedVariables(config: Config, literals: Literals, table: Table): Record<string, string> {
  const passed = Object.entries(process.env).filter(([name]) => config[table]?.env.includes(name));
  return { ...(Object.fromEntries(passed) as Record<string, string>), ...literals[table] };
}

/** Variables that are to pass through, but are not set here. */
export function unsetVariables(config: Config): string[] {
  return TABLES.flatMap((table) => config[table]?.env ?? []).filter(
    (entry) => !entry.includes('=') && !(entry in process.env),
  );
}
