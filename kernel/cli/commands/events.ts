import { events, follow } from '../../api/follow.ts';
import { EXIT } from '../exit-codes.ts';
import { printJson } from '../output.ts';

export default async function showEvents(id: string, flags: { follow?: boolean }): Promise<number> {
  if (flags.follow) for await (const { event } of follow(id)) await printJson(event);
  else for (const event of events(id)) await printJson(event);
  return EXIT.done;
}
