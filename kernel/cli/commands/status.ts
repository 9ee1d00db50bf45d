import { status } from '../../api/status.ts';
import { statusText } from '../../report/status-text.ts';
import { exitCodeOf } from '../exit-codes.ts';
import { print, printJson } from '../output.ts';

export default async function showStatus(id: string, flags: { wait?: number; json?: boolean }): Promise<number> {
  const found = await status(id, { waitSeconds: flags.wait });
  await (flags.json ? printJson(found) : print(statusText(found)));
  return exitCodeOf(found);
}
