import { call } from '../channel/call.ts';
import { toolCommand } from '../channel/location.ts';
import { refuse } from '../failure.ts';
import { defineVerb } from '../verb.ts';

export const kill = defineVerb({
  name: 'kill',
  summary: 'Ends a job that is still queued or running, or all of a sweep. Its unused minutes come back.',
  flags: {},
  operands: { usage: 'JOB', most: 1 },
  details: `JOB is an id: 1-wide, 2-lr@7 for one task, or 2-lr for a whole sweep. Jobs are still running when
you wake early, after sleep --wake any or --wake failure. The next wake has what the job had printed.`,

  run: ({ operands: [job] }) =>
    call({ type: 'kill', job: job ?? refuse(`Name the job to end. ${toolCommand('history')} has the ids.`) }),
});
