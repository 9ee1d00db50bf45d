import { follow } from '../api/follow.ts';
import { status } from '../api/status.ts';
import { stop } from '../api/stop.ts';
import type { Supervised } from '../api/supervisor.ts';
import { ClimbView } from '../api/view.ts';
import { narrate } from '../report/narrate.ts';
import { messageOf } from '../system/errors.ts';
import { EXIT, exitCodeOf } from './exit-codes.ts';
import { print, remark } from './output.ts';

export interface AttendFlags {
  detach?: boolean;
  foreground?: boolean;
}

/** Stays with a climb that this command has started, as far as the flags say. */
export async function attend({ id, supervising }: Supervised, { detach }: AttendFlags): Promise<number> {
  if (detach) return announce(id);
  const stopClimb = () => void stop(id).catch((error) => remark(`belay: ${messageOf(error)}`));
  // A second Ctrl-C only leaves; the stop goes on.
  process.once('SIGINT', stopClimb);
  if (supervising) process.once('SIGTERM', stopClimb);
  const [code] = await Promise.all([printLines(id), supervising]);
  return code;
}

async function announce(id: string): Promise<number> {
  const view = new ClimbView(id);
  for (const event of view.events()) {
    if (event.type === 'climb-created' || event.type === 'warning') await remark(narrate(event, view.climb) ?? '');
  }
  await print(id);
  return EXIT.done;
}

/** Prints a line for each thing that happens, until the climb ends or its supervisor dies. */
export async function printLines(id: string): Promise<number> {
  for await (const { event, text } of follow(id)) {
    const time = new Date(event.at).toTimeString().slice(0, 8);
    if (text) await (event.type === 'warning' ? remark : print)(`${time}  ${text.replaceAll('\n', '\n          ')}`);
  }
  const last = await status(id);
  if (!last.outcome) await remark(`belay: the supervisor of ${id} has died. Go on with: belay resume ${id}`);
  return exitCodeOf(last);
}
