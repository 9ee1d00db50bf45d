import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tolerate } from '../system/errors.ts';
import { HOME } from './sandbox.ts';

/** Programs look up their user and `localhost`; the host's own lists would tell them too much. */
export function identityFiles(folder: string, network: boolean, uid = 1000, gid = 1000) {
  const files = {
    passwd: `belay:x:${uid}:${gid}:Belay:${HOME}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
    group: `belay:x:${gid}:\nnogroup:x:65534:\n`,
    ...(network ? {} : { hosts: '127.0.0.1 localhost belay\n::1 localhost\n' }),
  };
  return Object.entries(files).map(([name, text]) => {
    const source = join(folder, name);
    tolerate(['EEXIST'], () => writeFileSync(source, text, { flag: 'wx' }));
    return { source, target: `/etc/${name}` };
  });
}
