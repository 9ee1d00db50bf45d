import * as v from 'valibot';
import type { KnowledgeEntry } from './channel.ts';
import { fence, oneLine, shorten } from './text.ts';

const STANDING = {
  kernel: 'measured by the kernel',
  author: "an author's claim, not measured",
  operator: 'from the operator',
};

const entrySchema = v.object({
  id: v.string(),
  at: v.string(),
  climb: v.nullable(v.string()),
  kind: v.string(),
  source: v.picklist(['kernel', 'author', 'operator']),
  text: v.string(),
  claim: v.optional(v.string()),
});

export function isEntry(value: unknown): value is KnowledgeEntry {
  return v.is(entrySchema, value);
}

/** An entry for reading. Its text is fenced, so that a claim cannot dress up as a measurement. */
export function entryText({ id, at, climb, kind, source, text, claim }: KnowledgeEntry, characters = Infinity): string {
  const head = [id, at.slice(0, 10), `${kind}${climb ? ` in climb ${climb}` : ''}: ${STANDING[source]}`].join('  ');
  const claimed = claim ? ["  The author's own words for that change:", fence(shorten(claim, characters))] : [];
  return [oneLine(head), fence(shorten(text, characters)), ...claimed].join('\n');
}
