import type { Binding } from '../keys.ts';
import type { Frame } from '../model/frame.ts';
import type { Size } from '../model/layout.ts';

/** Reads the facts for one kind of screen, and keeps what is selected on it. */
export interface Page {
  /** Reads what is new, and says whether the model may have changed. */
  look(): boolean;
  model(size: Size, now: number): Frame['page'];
  /** As of the last model. */
  keys(shell: Shell): Binding[];
}

/** What a key can do beyond its own page. */
export interface Shell {
  open(page: Page): void;
  /** Any key that is not one of the `answers` dismisses the question. */
  ask(question: string, answers: Binding[]): void;
  /** Reads a line of text. `done` is not called for an empty one. */
  prompt(label: string, done: (text: string) => void): void;
  /** Shows `doing` until the work is done, and then its error, or its result if that is a string. */
  perform(doing: string, work: () => Promise<unknown>): void;
  tell(text: string): void;
}
