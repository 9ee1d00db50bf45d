import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { quote } from '../shared/text.ts';
import { refuse } from './failure.ts';
import { usage } from './help.ts';
import type { Given, Verb } from './verb.ts';

/** Takes a verb's words apart. Flags end at `--` or at the first other word, so a job's flags are never read as ours. */
export function parseArguments(verb: Verb, words: string[]): Given | 'help' {
  const misuse = (problem: string) => refuse(`${problem}\nUsage: ${usage(verb)}`);
  const isFlag = (word: string) => word.startsWith('--') && Object.hasOwn(verb.flags, splitFlag(word).name);
  const flags: Given['flags'] = {};
  const rest = [...words];

  for (let word = rest[0]; word?.startsWith('-') && word !== '--'; word = rest[0]) {
    if (asksForHelp(word) && (!verb.operands?.text || words.length === 1)) return 'help';
    if (!isFlag(word)) {
      if (verb.operands?.text) break;
      misuse(`${verb.name} has no flag ${quote(word)}.`);
    }
    rest.shift();
    const { name, attached } = splitFlag(word);
    const flag = verb.flags[name];
    const next = rest[0];
    if (flags[name] && !flag?.repeats) misuse(`--${name} can be given only once.`);
    if (!flag?.value && attached !== undefined) misuse(`--${name} takes no value, got ${quote(attached)}.`);
    if (flag?.value && attached === undefined && (next === undefined || next === '--' || isFlag(next))) {
      misuse(`--${name} needs a value: --${name} ${flag.value}.`);
    }
    flags[name] = [...(flags[name] ?? []), (flag?.value && (attached ?? rest.shift())) ?? ''];
  }

  const separated = rest[0] === '--';
  const operands = separated ? rest.slice(1) : rest;
  const extra = operands[verb.operands ? (verb.operands.most ?? Infinity) : 0];
  if (extra !== undefined) misuse(`${verb.name} did not expect ${quote(extra)}.`);
  return { flags, operands, separated };
}

/** The words that give these flags, for a corrected line. */
export function flagWords(verbFlags: Verb['flags'], flags: Given['flags']): string[] {
  return Object.entries(flags).flatMap(([name, values = []]) =>
    values.flatMap((value) => {
      if (!verbFlags[name]?.value) return [`--${name}`];
      return value.startsWith('--') ? [`--${name}=${value}`] : [`--${name}`, value];
    }),
  );
}

export function asksForHelp(word: string): boolean {
  return word === '--help' || word === '-h';
}

/** Node replaces bytes that are not UTF-8 without a word, and a job would get other arguments than were given. */
export function checkEncoding(words: string[]): void {
  const suspect = words.find((word) => word.includes('\ufffd'));
  if (suspect !== undefined && !isUtf8(readFileSync('/proc/self/cmdline'))) {
    refuse(`Arguments must be UTF-8, got ${quote(suspect)}. Put other bytes in a file.`);
  }
}

function splitFlag(word: string): { name: string; attached?: string } {
  const at = word.indexOf('=');
  return at < 0 ? { name: word.slice(2) } : { name: word.slice(2, at), attached: word.slice(at + 1) };
}
