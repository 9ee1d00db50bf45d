import { quote } from '../../shared/text.ts';
import { toolCommand } from '../channel/location.ts';
import { withLock } from '../channel/lock.ts';
import { clearStaged, readStaged, writeStaged } from '../channel/staged.ts';
import { refuse } from '../failure.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

export const cancel = defineVerb({
  name: 'cancel',
  summary: 'Discards one staged launch or, without a name, all that is staged.',
  flags: { submit: { help: 'Discards only the staged submit.' } },
  operands: { usage: '[NAME]', most: 1 },
  details: 'Without a name it discards the note and the submit too. It does not reach jobs that have started.',

  async run({ flags, operands: [name] }) {
    if (flags.submit) {
      await withLock(() => writeStaged({ ...readStaged(), submit: undefined }));
      print('No submit is staged now.');
      if (name === undefined) return;
    }
    await withLock(() => (name === undefined ? clearStaged() : discard(name)));
    print(name === undefined ? 'Nothing is staged now.' : `Discarded ${name}.`);
  },
});

function discard(name: string): void {
  const staged = readStaged();
  const names = staged.launches.map((launch) => launch.name);
  if (!names.includes(name)) {
    const choice = names.length > 0 ? `Choose from ${names.join(', ')}.` : `None is; see ${toolCommand('status')}.`;
    refuse(`No launch named ${quote(name)} is staged. ${choice}`);
  }
  writeStaged({ ...staged, launches: staged.launches.filter((launch) => launch.name !== name) });
}
