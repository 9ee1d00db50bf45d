import { type Binding, moving } from '../keys.ts';
import type { ReaderModel } from '../model/frame.ts';
import type { Size } from '../model/layout.ts';
import { type Span, type Spans, span, widthOf, wrap } from '../text/spans.ts';

const TAB_CELLS = 8;

/** The place in a long text. */
export class Scroll {
  #lines: readonly Span[] = [];
  #wrapped: { width: number; rows: Spans[] } | undefined;
  #top: number;
  #height = 1;
  readonly #words: boolean;

  constructor({ from, words = false }: { from: 'start' | 'end'; words?: boolean }) {
    this.#top = from === 'end' ? Infinity : 0;
    this.#words = words;
  }

  /** Whether it stays at the end as the text grows. */
  get isFollowing(): boolean {
    return this.#top === Infinity;
  }

  get key(): Binding {
    return moving('scroll', this.#height, (rows) => {
      const top = Math.max(0, Math.min(this.#top, this.#lastTop) + rows);
      this.#top = top >= this.#lastTop ? Infinity : top;
    });
  }

  get #lastTop(): number {
    return Math.max(0, (this.#wrapped?.rows.length ?? 0) - this.#height);
  }

  show(lines: readonly Span[]): void {
    this.#lines = lines;
    this.#wrapped = undefined;
  }

  model({ columns: width, rows: height }: Size): Pick<ReaderModel, 'kind' | 'lines' | 'position'> {
    if (this.#wrapped?.width !== width) {
      this.#wrapped = { width, rows: this.#lines.flatMap((line) => wrap(line, width, { words: this.#words })) };
    }
    const { rows } = this.#wrapped;
    this.#height = Math.max(1, height - 2);
    const top = Math.min(this.#top, this.#lastTop);
    const lines = rows.slice(top, top + this.#height);
    const position = this.#lastTop > 0 ? [span(`${top + 1}-${top + lines.length} of ${rows.length}`, 'faint')] : [];
    return { kind: 'reader', lines, position };
  }
}

/** A text's lines, with each tab as spaces up to the next stop. */
export function linesOf(text: string): string[] {
  const toStop = (cell: string) => cell + ' '.repeat(TAB_CELLS - (widthOf([span(cell)]) % TAB_CELLS));
  const expanded = (cells: string[]) => cells.slice(0, -1).map(toStop).join('') + cells.at(-1);
  return text.split('\n').map((line) => expanded(line.split('\t')));
}
