import { printable } from '../../../shared/text.ts';
import { stop } from '../../api/stop.ts';
import { EXIT } from '../exit-codes.ts';
import { print, remark } from '../output.ts';

export default async function stopClimb(id: string): Promise<number> {
  const { outcome, warnings } = await stop(id);
  for (const warning of warnings) await remark(`warning: ${printable(warning)}`);
  await print(`climb ${id} has ended: ${outcome}`);
  return EXIT.done;
}
