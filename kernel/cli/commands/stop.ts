import { stop } from '../../api/stop.ts';
import { EXIT } from '../exit-codes.ts';
import { print } from '../output.ts';

export default async function stopClimb(id: string): Promise<number> {
  const { outcome } = await stop(id);
  await print(`climb ${id} has ended: ${outcome}`);
  return EXIT.done;
}
