// Long journals, which would take hours to come by honestly. They continue a real climb's.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

/** A sleep, and the start and the end of each of its jobs. */
export function jobEvents(sleep, jobs) {
  const launches = Array.from({ length: jobs }, (_, index) => ({
    name: `j${index}`,
    argv: ['true'],
    minutes: 1,
    gpus: 0,
  }));
  const lives = launches.flatMap(({ name }) => [
    { type: 'job-started', job: `${sleep}-${name}` },
    { type: 'job-ended', job: `${sleep}-${name}`, state: 'succeeded', exitCode: 0, seconds: 0.5, lastLine: name },
  ]);
  return [{ type: 'sleep-accepted', id: null, sleep, tree: '0'.repeat(40), launches }, ...lives];
}

/** A copy has the real climb's supervisor, so it shows as alive, and a journal that only this script writes. */
export function copyClimb(from, to, { until } = {}) {
  fs.cpSync(join(from, 'owners'), join(to, 'owners'), { recursive: true });
  const lines = fs.readFileSync(join(from, 'journal.jsonl'), 'utf8').trimEnd().split('\n');
  if (until) lines.length = lines.findIndex((line) => JSON.parse(line).type === until) + 1;
  fs.writeFileSync(join(to, 'journal.jsonl'), `${lines.join('\n')}\n`);
  let seq = lines.length;
  const encode = (body) => {
    const head = JSON.stringify({ seq: ++seq, at: Date.now(), ...body }).slice(0, -1);
    return `${head},"crc":"${crc32(head).toString(16).padStart(8, '0')}"}\n`;
  };
  return { append: (bodies) => fs.appendFileSync(join(to, 'journal.jsonl'), bodies.map(encode).join('')) };
}
