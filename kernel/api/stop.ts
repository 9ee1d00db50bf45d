import type { Status } from '../report/status.ts';
import { discard, post } from '../store/inbox.ts';
import { bounds } from '../system/bounds.ts';
import { BelayError } from '../system/errors.ts';
import type { HomeOption } from './options.ts';
import { startSupervisor } from './supervisor.ts';
import { ClimbView } from './view.ts';

const TAKEOVERS = 3;

/** Ends a climb's turn and jobs at once, and returns when they are gone. An ended climb stays as it is. */
export async function stop(id: string, options: HomeOption = {}): Promise<Status> {
  using view = new ClimbView(id, options).refresh();
  if (view.climb.ended) return view.status();
  const letter = post(view.paths, { type: 'stop' });
  const deadline = performance.now() + bounds.stopMs;
  for (let takeovers = 0; !view.refresh().climb.ended; await view.changed()) {
    if (performance.now() > deadline || takeovers > TAKEOVERS) {
      const pending = `Climb ${id} has not stopped yet; the request stands. See ${view.paths.log}, and try again.`;
      throw new BelayError('unavailable', pending);
    }
    if (view.isLive) continue;
    takeovers++;
    // A new supervisor reads the letter before anything else. If it loses a race, the winner does.
    await startSupervisor(view.paths, {}).catch(() => {});
  }
  // Had the climb ended by itself, the letter would stop the next resume.
  discard(view.paths, letter);
  return view.status();
}
