import { commit } from '../channel/commit.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

export const sleep = defineVerb({
  name: 'sleep',
  summary: 'Commits what is staged and starts the jobs. End your turn after it; you are woken with the results.',
  flags: {},
  details: `It returns once the kernel has answered. Accepted: the snapshot is taken, later edits do not reach
the jobs, and nothing more can be staged in this turn. Refused: it costs nothing and what was staged
stays, so mend it and sleep again. With no launch staged it is a checkpoint, which still costs a sleep.`,

  async run() {
    const { outcome } = await commit((staged) => ({ type: 'sleep', ...staged }));
    print(outcome, 'End your turn now. Do not wait or poll: you will be woken with the results.');
  },
});
