import type { Key } from 'ink';

/** A key by its name, such as `enter` or `ctrl-c`, or a character as it was typed. */
export interface Press {
  name: string;
  /** What it adds to a text prompt. */
  text: string;
}

/** What some keys do. It is shown in the footer if it has a `hint`. */
export interface Binding {
  names: string[];
  hint?: { key: string; does: string };
  act(name: string): void;
}

export function binding(name: string, does: string, act: () => void, ...aliases: string[]): Binding {
  return { names: [name, ...aliases], hint: { key: name, does }, act };
}

/** The keys that move through a list or a text, a `page` of rows at a time at most. */
export function moving(does: string, page: number, move: (rows: number) => void): Binding {
  const steps = { up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page, ' ': page };
  const rows = new Map(Object.entries({ ...steps, home: -Infinity, g: -Infinity, end: Infinity, G: Infinity }));
  return { names: [...rows.keys()], hint: { key: '↑↓', does }, act: (name) => move(rows.get(name) ?? 0) };
}

const NAMES = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageup',
  pageDown: 'pagedown',
  home: 'home',
  end: 'end',
  return: 'enter',
  escape: 'esc',
  tab: 'tab',
  backspace: 'backspace',
  // Ink takes what most terminals send for Backspace to be Delete.
  delete: 'backspace',
} satisfies Partial<Record<keyof Key, string>>;

const CONTROLS: Record<string, string> = { '\r': 'enter', '\t': 'tab', '\x7f': 'backspace', '\x03': 'ctrl-c' };

/** What a terminal sends around pasted text. Ink has taken the leading escape off. */
const PASTE = new Map([
  ['[200~', 'paste-start'],
  ['[201~', 'paste-end'],
]);

/** Keys that come faster than they are read arrive as one input. */
export function keysOf(input: string, key: Key): Press[] {
  const [, name = PASTE.get(input)] = Object.entries(NAMES).find(([flag]) => key[flag as keyof Key]) ?? [];
  if (name) return [{ name, text: '' }];
  if (key.ctrl) return [{ name: `ctrl-${input}`, text: '' }];
  return [...input].map((typed) => ({ name: CONTROLS[typed] ?? typed, text: /\p{Cc}/u.test(typed) ? '' : typed }));
}
