import { randomUUID } from 'node:crypto';
import type { KnowledgeEntry } from '../../shared/channel.ts';
import type { Climb, Lesson } from '../climb/state.ts';
import { digest } from '../system/digest.ts';

const ID_CHARACTERS = 8;

/** The same lesson always gives the same entry, so saving it twice keeps it once. */
export function entryOf({ id: climb, createdAt }: Climb, { seq, at, ...lesson }: Lesson): KnowledgeEntry {
  return {
    id: digest(`${climb} ${createdAt} ${seq}`, ID_CHARACTERS),
    at: new Date(at).toISOString(),
    climb,
    ...lesson,
  };
}

export function operatorEntry(text: string): KnowledgeEntry {
  const id = digest(randomUUID(), ID_CHARACTERS);
  return { id, at: new Date().toISOString(), climb: null, kind: 'note', source: 'operator', text };
}
