import { entryText } from '../../../shared/knowledge.ts';
import { addKnowledge, knowledge, removeKnowledge } from '../../api/knowledge.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, remark } from '../output.ts';

interface Flags {
  add?: string;
  remove?: string;
  limit?: number;
  json?: boolean;
}

export default async function showKnowledge(repo: string | undefined, { add, remove, limit, json }: Flags) {
  if (add !== undefined) {
    const entry = await addKnowledge(add, { repo });
    await (json ? printJson(entry) : print(entry.id));
  } else if (remove !== undefined) {
    await removeKnowledge(remove, { repo });
    await remark(`Removed ${remove}.`);
  } else {
    const { entries, total } = await knowledge({ repo, limit });
    if (json) await printJson(entries);
    else for (const entry of entries) await print(entryText(entry));
    if (total === 0) await remark('Nothing is known of this repository yet. Climbs add to it, and so does --add.');
    if (total > entries.length)
      await remark(`These are the newest ${entries.length} of ${total}. For more, raise --limit.`);
  }
  return EXIT.done;
}
