// Others' text in Markdown. A forge finds mentions, references and links after it has read backslash escapes, so
// only code keeps text inert.
import { oneLine } from '../../../shared/text.ts';

const PLAIN_WORD = /^(?!.*(?:www\.|gh-\d))[\p{L}\p{N}.,;()%'"=+−-]*$/iu;
/** Some parsers stop counting a fence's length, after which any long run of backticks closes it. */
const LONG_RUN = /`{16,}/g;

/** A code span on one line. A table is split into cells before spans are read, so it holds no bar. */
export function span(text: string, characters = 200): string {
  const line = oneLine(text, characters).replaceAll('`', "'").replaceAll('|', '¦');
  return line ? `\`${line}\`` : '';
}

/** Sentences that may quote others, for the middle of a line. Each word that could be markup becomes code. */
export function prose(text: string, characters = 1000): string {
  return oneLine(text, characters).replace(/`[^`]+`[.,;:]?(?= |$)|[^ ]+/g, (token) => {
    const word = token.replace(/[.,;:]$/, '');
    if (PLAIN_WORD.test(word)) return token;
    return span(word.replace(/^`(.+)`$/, '$1'), characters) + token.slice(word.length);
  });
}

/** A code block that its text cannot close. */
export function fenced(text: string, language: string): string {
  const body = text.replace(LONG_RUN, (run) => `${run.slice(0, 15)}…`).replace(/\n$/, '');
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** A quoted code block, wrapped for reading. No line of it starts with a `/`, which GitLab takes for a command. */
export function quoted(text: string): string {
  const wrapped = text.replace(/(?=[^\n]{101})([^\n]{40,100}) /g, '$1\n');
  return fenced(wrapped, 'text').replace(/^/gm, '> ');
}
