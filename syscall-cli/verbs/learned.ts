import { call } from '../channel/call.ts';
import { defineVerb } from '../verb.ts';

export const learned = defineVerb({
  name: 'learned',
  summary: "Records a finding for this repository's later climbs. It is free, and doesn't end your turn.",
  flags: {},
  operands: { usage: 'TEXT', text: true },
  details: `Write what would save a newcomer a job: what you tried, what came of it, and under what conditions.
It is kept as your claim, apart from the kernel's measurements.`,

  run: ({ operands }) => call({ type: 'learned', text: operands.join(' ') }),
});
