import type { Status } from '../report/status.ts';
import { discard, post } from '../store/inbox.ts';
import { withReserve } from '../store/reserve.ts';
import { letGo, seeThrough } from './halt.ts';
import type { HomeOption } from './options.ts';
import { ClimbView } from './view.ts';

/** Ends a climb's turn and jobs at once, and returns when they are gone. An ended climb stays as it is. */
export async function stop(id: string, options: HomeOption = {}): Promise<Status> {
  using view = new ClimbView(id, options).refresh();
  const { climb, paths } = view;
  if (climb.ended) return view.status();
  const letter = withReserve(paths, () => post(paths, { type: 'stop' }));
  await seeThrough(view);
  // Had the climb ended by itself, the letter would stop the next resume.
  discard(paths, letter);
  await letGo(view);
  return view.status();
}
