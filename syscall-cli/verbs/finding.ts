import { CHANNEL, channelFiles } from '../../shared/channel.ts';
import { count } from '../../shared/text.ts';
import { readBudget, refuseIfClosed } from '../channel/budget.ts';
import { checkFindings, readFindings, writeFindings } from '../channel/findings.ts';
import { toolCommand } from '../channel/location.ts';
import { withLock } from '../channel/lock.ts';
import { parseWhole } from '../launch/values.ts';
import { print } from '../output.ts';
import { defineVerb } from '../verb.ts';

export const finding = defineVerb({
  name: 'finding',
  role: 'judge',
  summary: 'Stages something that is wrong with the submit. The author reads it.',
  flags: {
    file: { value: 'F', required: true, help: 'The file that it is in.' },
    line: { value: 'N', help: 'Its line, from 1.' },
    summary: { value: 'TEXT', required: true, help: 'What is wrong, and how you know.' },
    blocking: { help: 'Rejects the submit.' },
  },
  details: `To take back all that you have staged, remove ${CHANNEL}/${channelFiles.staged}.`,

  async run({ flags: { file, line, summary, blocking } }) {
    const added = {
      file: file?.[0],
      line: parseWhole('line', line),
      summary: summary?.[0],
      blocking: blocking !== undefined,
    };
    const findings = await withLock(() => {
      refuseIfClosed(readBudget());
      return writeFindings(checkFindings([...readFindings(), added]));
    });
    const blocks = findings.filter((one) => one.blocking).length;
    const effect =
      blocks > 0 ? `${blocks} blocking: the submit will be rejected` : 'none blocking: the submit will be accepted';
    print(
      `${count(findings.length, 'finding')} staged, ${effect}.`,
      `When you have staged all, run ${toolCommand('conclude')}.`,
    );
  },
});
