import { mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { CHANNEL, channelFiles } from '../../shared/channel.ts';
import { quote } from '../../shared/text.ts';
import type { Climb } from '../climb/state.ts';
import { readClimb } from '../store/journal-reader.ts';
import { belayHome, type ClimbPaths, findClimb } from '../store/paths.ts';
import { BelayError, messageOf, tolerate } from '../system/errors.ts';
import { isWithin } from '../system/files.ts';

/** One end of a copy: the last of `names`, below a folder that no author can touch. */
export interface Endpoint {
  /** As the operator wrote it. */
  label: string;
  root: string;
  names: string[];
  /** The climb that it lies in. Only what lies in none is trusted. */
  climb: string | null;
  /** It is written so that it can only be a folder. */
  isFolder: boolean;
}

const IN_CLIMB = /^([A-Za-z0-9][\w.-]*)(?:\/([\w.@-]+))?:(.*)$/s;

/** Reads `ID:path`, `ID/JOB:path` or a path of the host. */
export function endpointOf(label: string, role: 'source' | 'destination', home?: string): Endpoint {
  if (label === '') throw new BelayError('usage', `The ${role} is empty. Give a path, ID:path or ID/JOB:path.`);
  const isFolder = /(^|[/:])\.{0,2}$/.test(label);
  const [, id, job, written = ''] = IN_CLIMB.exec(label) ?? IN_CLIMB.exec(asInWorkspace(label, home)) ?? [];
  if (id === undefined) return { label, isFolder, climb: null, ...onHost(label, role) };
  const paths = findClimb(id, home);
  const climb = readClimb(paths.journal);
  if (climb.freed)
    throw new BelayError('refused', `\`belay gc\` has freed the files of ${id}. \`belay diff ${id}\` has its changes.`);
  if (!climb.base) throw new BelayError(climb.ended ? 'refused' : 'unavailable', `Climb ${id} has no workspace yet.`);
  const path = posix.normalize(written.replace(/^\/repo(\/|$)/, '') || '.');
  if (/^(\/|\.\.(\/|$))/.test(path))
    throw new BelayError('usage', `${quote(label)} leads out of the climb. Give a path relative to its repository.`);
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  if (role === 'destination' && (job !== undefined || names[0] === CHANNEL)) {
    throw new BelayError(
      'usage',
      `${quote(label)} is the kernel's to write, and can only be a source. Copy to ${id}:PATH.`,
    );
  }
  const channel = relative(
    paths.root,
    climb.sandbox.kind === 'none' ? join(paths.workspace, CHANNEL) : paths.channel,
  ).split('/');
  const within =
    job !== undefined ? [...channel, ...artifactsOf(climb, job), ...names] : inWorkspace(paths, channel, names);
  return { label, isFolder, climb: id, root: paths.root, names: within };
}

function inWorkspace(paths: ClimbPaths, channel: string[], names: string[]): string[] {
  return names[0] === CHANNEL ? [...channel, ...names.slice(1)] : [basename(paths.workspace), ...names];
}

function artifactsOf({ id, jobs }: Climb, job: string): string[] {
  const found = jobs.get(job);
  if (found?.spec.kind !== 'launch')
    throw new BelayError('usage', `Climb ${id} has no job ${job}. See \`belay status ${id}\`.`);
  if (!found.result)
    throw new BelayError('unavailable', `Job ${job} has not ended, so its artifacts are not there yet.`);
  return [channelFiles.results, job, 'artifacts'];
}

/** A workspace is hostile by whichever name it is reached. */
function asInWorkspace(label: string, home: string | undefined): string {
  const climbs = join(belayHome(home), 'climbs');
  if (!isWithin(resolve(label), climbs)) return '';
  const [id, folder, ...names] = relative(climbs, resolve(label)).split('/');
  return folder === 'workspace' ? `${id}:${names.join('/')}` : '';
}

/** The operator's own links are followed. */
function onHost(label: string, role: string): Pick<Endpoint, 'root' | 'names'> {
  const wanted = resolve(label);
  const existing = (path: string): string =>
    tolerate(['ENOENT', 'ENOTDIR'], () => realpathSync(path)) ?? join(existing(dirname(path)), basename(path));
  const path = existing(wanted);
  if (path === '/') throw new BelayError('usage', `The ${role} cannot be the root folder. Name a path below it.`);
  return { root: dirname(path), names: [basename(path)] };
}

/** Makes the host's folders above a destination, once there is something to put there. */
export function makeRoot({ root, climb, label }: Endpoint): void {
  if (climb !== null) return;
  try {
    mkdirSync(root, { recursive: true });
  } catch (error) {
    throw new BelayError('refused', `The folder for ${quote(label)} cannot be made: ${messageOf(error)}`);
  }
}
