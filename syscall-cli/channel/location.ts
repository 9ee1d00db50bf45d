import { realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { shellLine } from '../../shared/text.ts';

// Neither __filename nor import.meta: the bundle runs as CommonJS and as an ES module.
const toolPath = realpathSync.native(process.argv[1] ?? '');

/** The channel is the folder that the tool lies in, whatever the working folder. */
export const channelPath = dirname(toolPath);
export const repositoryPath = dirname(channelPath);

export function inChannel(name: string): string {
  return `${channelPath}/${name}`;
}

/** A line that runs the tool with these words from the working folder. */
export function toolCommand(...words: string[]): string {
  return shellLine([worksAtRoot() ? relative(repositoryPath, toolPath) : toolPath, ...words]);
}

export function worksAtRoot(): boolean {
  try {
    return process.cwd() === repositoryPath;
  } catch {
    // The working folder has been removed.
    return false;
  }
}
