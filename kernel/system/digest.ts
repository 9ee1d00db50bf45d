import { createHash } from 'node:crypto';

/** The start of a text's SHA-256, in hexadecimal. */
export function digest(text: string, characters: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, characters);
}

/** What marks the processes that work for a folder. */
export function markOf(folder: string): string {
  return digest(folder, 32);
}
