import { limits } from '../../shared/limits.ts';
import { toolCommand } from '../channel/location.ts';
import { stage } from '../channel/staged.ts';
import { refuse } from '../failure.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

export const note = defineVerb({
  name: 'note',
  summary: 'Stages a note to yourself, which comes back at the wake.',
  flags: {},
  operands: { usage: 'TEXT', text: true },
  details: `Say what you expect, and what to do next in each case. Several notes add up, to ${limits.textCharacters} characters.`,

  async run({ operands }) {
    const text = operands.join(' ');
    if (text.trim() === '')
      refuse(`note needs a text. Try ${toolCommand('note', 'what I expect, and what comes next')}.`);
    await stage(
      (before) => ({ ...before, note: before.note ? `${before.note}\n${text}` : text }),
      ({ field, problem }) => `With this text and all that is staged, ${field} ${problem}.`,
    );
    print('Staged the note. It comes back at the wake.');
  },
});
