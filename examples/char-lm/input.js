import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { settings } from './model.js';

const PASSAGE_BYTES = 2000;
const TRAINING_PASSAGES = 250;
const HELD_OUT_PASSAGES = 10;

/** Draws passages of the book to train on, and others to hold out. The seed decides which. */
export function splitBook(seed = process.env.SEED ?? '0') {
  const book = readFileSync(new URL('book.txt', import.meta.url));
  const passages = Array.from({ length: Math.floor(book.length / PASSAGE_BYTES) }, (_, index) => ({
    rank: createHash('sha256').update(`${seed}:${index}`).digest().readUIntBE(0, 6),
    text: book.subarray(index * PASSAGE_BYTES, (index + 1) * PASSAGE_BYTES),
  }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => text);
  return {
    training: Buffer.concat(passages.slice(0, TRAINING_PASSAGES)),
    heldOut: Buffer.concat(passages.slice(-HELD_OUT_PASSAGES)),
  };
}

/** The model's settings, with those that the command line gives as `name=value` in their place. */
export function readSettings(words = process.argv.slice(2)) {
  const chosen = { ...settings };
  for (const word of words) {
    const [, name, value] = /^(\w+)=(true|false|\d+(?:\.\d+)?)$/.exec(word) ?? [];
    if (!Object.hasOwn(settings, name)) {
      console.error(`Expected name=value for one of ${Object.keys(settings).join(', ')}, got "${word}". Try order=4.`);
      process.exit(2);
    }
    chosen[name] = JSON.parse(value);
  }
  return chosen;
}
