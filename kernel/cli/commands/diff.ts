import { diff } from '../../api/diff.ts';
import { showControls } from '../../report/document/diffs.ts';
import { EXIT } from '../exit-codes.ts';
import { remark, write } from '../output.ts';

export default async function showDiff(id: string, { submit }: { submit?: number }): Promise<number> {
  const forReading = process.stdout.isTTY === true;
  const patch = await diff(id, { submit, binary: !forReading });
  if (patch.length === 0) await remark(submit ? `Submit ${submit} changes nothing.` : 'Best is the original tree.');
  await write(forReading ? showControls(patch.toString()) : patch);
  return EXIT.done;
}
