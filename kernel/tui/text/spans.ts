// Text in tones, measured in the cells of a terminal.
import stringWidth from 'string-width';
import { printable } from '../../../shared/text.ts';

export type Tone = 'plain' | 'strong' | 'faint' | 'good' | 'bad' | 'warn' | 'accent' | 'second' | 'alarm';

export interface Span {
  readonly text: string;
  readonly tone: Tone;
}

export type Spans = readonly Span[];

/** Terminals disagree on the width of emoji that are joined, tinted or varied, so those parts are left out. */
const UNSTEADY = /[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]/gu;
const ASCII = /^[ -~]*$/;

/** The only way to make a span, so that nobody's text can steer the terminal. */
export function span(text: string, tone: Tone = 'plain'): Span {
  return {
    text: ASCII.test(text)
      ? text
      : printable(text)
          .replace(UNSTEADY, '')
          .replace(/[\n\t]/g, ' '),
    tone,
  };
}

export function widthOf(spans: Spans): number {
  return spans.reduce((sum, { text }) => sum + take(text, Infinity).cells, 0);
}

/** At most `width` cells, with a mark where it was cut. */
export function clip(spans: Spans, width: number): Spans {
  if (widthOf(spans) <= width) return spans;
  const kept: Span[] = [];
  let room = width - 1;
  for (const { text, tone } of room < 0 ? [] : spans) {
    const { head, cells } = take(text, room);
    if (head !== text) return [...kept, { text: `${head}…`, tone }];
    kept.push({ text, tone });
    room -= cells;
  }
  return kept;
}

/** The last `width` cells at most, with a mark where it was cut. */
export function clipStart({ text, tone }: Span, width: number): Span {
  if (take(text, width).head === text) return { text, tone };
  const { head } = take([...text].reverse().join(''), width - 1);
  return { text: `…${text.slice(text.length - head.length)}`, tone };
}

/** At most `width` cells, with both ends kept. */
export function clipMiddle({ text, tone }: Span, width: number): Span {
  const { head, cells } = take(text, Math.floor(width * 0.6) - 1);
  return { text: head + clipStart({ text: text.slice(head.length), tone }, width - cells).text, tone };
}

/** Exactly `width` cells. */
export function pad(spans: Spans, width: number, align: 'left' | 'right' = 'left'): Spans {
  const clipped = clip(spans, width);
  const room = span(' '.repeat(Math.max(0, width - widthOf(clipped))));
  return align === 'left' ? [...clipped, room] : [room, ...clipped];
}

/** One at each end of a line. The right one gives way. */
export function apart(left: Spans, right: Spans, width: number, fill = ' '): Spans {
  const kept = widthOf(left) + widthOf(right) < width ? right : [];
  return [...left, span(fill.repeat(Math.max(0, width - widthOf(left) - widthOf(kept))), 'faint'), ...kept];
}

export function joined(parts: readonly Spans[], between: string): Spans {
  return parts.flatMap((part, index) => (index === 0 ? part : [span(between, 'faint'), ...part]));
}

/** Breaks a span into lines: anywhere, or at spaces where it can. The last of `lines` is left long. */
export function wrap({ text, tone }: Span, width: number, { words = false, lines = Infinity } = {}): Spans[] {
  const wrapped: Spans[] = [];
  let rest = text;
  do {
    const { head } = take(rest, wrapped.length + 1 < lines ? Math.max(2, width) : Infinity);
    const space = words && head !== rest ? rest.lastIndexOf(' ', head.length) : -1;
    wrapped.push([{ text: space > 0 ? rest.slice(0, space) : head, tone }]);
    rest = rest.slice(space > 0 ? space + 1 : head.length);
  } while (rest);
  return wrapped;
}

/** string-width is far too slow to be asked at every frame. */
const widths = new Map<string, number>();

function take(text: string, room: number): { head: string; cells: number } {
  let [length, cells] = [0, 0];
  for (const character of text) {
    const width = character <= '~' ? 1 : (widths.get(character) ?? stringWidth(character));
    if (character > '~') widths.set(character, width);
    if (cells + width > room) break;
    cells += width;
    length += character.length;
  }
  return { head: text.slice(0, length), cells };
}
