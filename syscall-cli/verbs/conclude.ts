import { checkFindings, readFindings } from '../channel/findings.ts';
import { withLock } from '../channel/lock.ts';
import { send } from '../channel/send.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

export const conclude = defineVerb({
  name: 'conclude',
  role: 'judge',
  summary: 'Commits your findings as your verdict. With no blocking finding, the submit is accepted.',
  flags: {},

  async run() {
    const reason = await withLock(() => send({ type: 'conclude', findings: checkFindings(readFindings()) }));
    print(reason ?? 'Committed. No kernel is here to answer.', 'End your turn now.');
  },
});
