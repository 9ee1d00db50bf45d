import { printable, shellLine } from '../../../shared/text.ts';
import { init } from '../../api/init.ts';
import { EXIT } from '../exit-codes.ts';
import { print } from '../output.ts';

export default async function initialise(dir: string | undefined, { force }: { force?: boolean }): Promise<number> {
  const { file, recognised, agent, notes } = await init({ dir, force });
  const next = (command: string) => shellLine(['belay', command, ...(dir === undefined ? [] : [dir])]);
  const lines = [
    `Wrote ${file} (project: ${recognised.join(', ') || 'not recognised'}; agent: ${agent}).`,
    '',
    ...['Read the goal, the spending cap and the mounts.', ...notes].map((note) => `- ${note}`),
    '',
    `Then check with \`${next('doctor')}\`, and climb with \`${next('run')}\`.`,
  ];
  await print(printable(lines.join('\n')));
  return EXIT.done;
}
