import { StringDecoder } from 'node:string_decoder';

/** Splits a stream into lines. Of a line longer than `most` characters, only the start is kept. */
export class Lines {
  readonly #decoder = new StringDecoder();
  readonly #most: number;
  #open = '';

  constructor(most: number) {
    this.#most = most;
  }

  /** The lines that this piece completes. */
  add(piece: Buffer): string[] {
    const [first = '', ...rest] = this.#decoder.write(piece).split('\n');
    const lines = [this.#open.length < this.#most ? this.#open + first : this.#open, ...rest];
    this.#open = lines.pop() ?? '';
    return lines.map((line) => line.slice(0, this.#most));
  }

  /** The last line, if no line break ended it. */
  end(): string[] {
    const last = this.#open + this.#decoder.end();
    this.#open = '';
    return last ? [last.slice(0, this.#most)] : [];
  }
}
