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
    const everything = name === undefined && !flags.submit;
    await withLock(() => (everything ? clearStaged() : discard(name, flags.submit !== undefined)));
    if (everything) print('Nothing is staged now.');
    if (flags.submit) print('No submit is staged now.');
    if (name !== undefined) print(`Discarded ${name}.`);
  },
});

function discard(name: string | undefined, submit: boolean): void {
  const staged = readStaged();
  const names = staged.launches.map((launch) => launch.name);
  if (name !== undefined && !names.includes(name)) {
    const choice = names.length > 0 ? `Choose from ${names.join(', ')}.` : `None is; see ${toolCommand('status')}.`;
    refuse(`No launch named ${quote(name)} is staged. ${choice}`);
  }
  writeStaged({
    ...staged,
    submit: submit ? undefined : staged.submit,
    launches: staged.launches.filter((launch) => launch.name !== name),
  });
}
