import { channelFiles, type KnowledgeEntry } from '../../shared/channel.ts';
import { entryText, isEntry } from '../../shared/knowledge.ts';
import { readJsonLines } from '../channel/files.ts';
import { parseWhole } from '../launch/values.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

const NEWEST_ENTRIES = 20;
const ENTRY_CHARACTERS = 1000;

export const knowledge = defineVerb({
  name: 'knowledge',
  summary: "Lists what this repository's climbs set out to do, learned and measured, newest first.",
  flags: {
    limit: { value: 'N', help: `How many entries (default ${NEWEST_ENTRIES}).` },
    json: { help: 'Prints the entries, uncut, as one JSON array.' },
  },
  operands: { usage: '[WORD]...' },
  details: 'With words, it lists only the entries that hold them all. What you record shows from your next turn.',

  run({ flags, operands }) {
    const holds = ({ text, claim = '' }: KnowledgeEntry) =>
      operands.every((word) => `${text} ${claim}`.toLowerCase().includes(word.toLowerCase()));
    const entries = readJsonLines(channelFiles.knowledge).filter(isEntry).filter(holds);
    const shown = entries.slice(0, parseWhole('limit', flags.limit) ?? NEWEST_ENTRIES);
    if (flags.json) return print(JSON.stringify(shown));
    if (entries.length === 0)
      return print(operands.length > 0 ? 'No entry holds those words.' : 'Nothing is known yet.');
    print(...shown.map((entry) => entryText(entry, ENTRY_CHARACTERS)));
    if (shown.length < entries.length)
      print(`These are the newest ${shown.length} of ${entries.length}. For more, raise --limit.`);
  },
});
