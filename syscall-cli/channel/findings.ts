// What the judge has staged.

import { channelFiles } from '../../shared/channel.ts';
import { parseJson } from '../../shared/json.ts';
import { checkRequest, type Finding } from '../../shared/request.ts';
import { refuse } from '../failure.ts';
import { readChannelFile, writeJson } from './files.ts';
import { inChannel } from './location.ts';

/** A damaged file is refused: taking it for no findings would turn a block into a pass. */
export function readFindings(): unknown[] {
  const file = readChannelFile(channelFiles.staged);
  if (file.state === 'missing') return [];
  const { findings } = Object(file.state === 'read' && parseJson(file.text));
  return Array.isArray(findings)
    ? findings
    : refuse(`${inChannel(channelFiles.staged)} is damaged. Remove it, and stage your findings again.`);
}

export function checkFindings(findings: unknown[]): Finding[] {
  const checked = checkRequest({ type: 'conclude', findings: JSON.parse(JSON.stringify(findings)) });
  if (!checked.ok) refuse(`${checked.field.replace(/^findings\.\d+\./, '--')} ${checked.problem}.`);
  return findings as Finding[];
}

export function writeFindings(findings: Finding[]): Finding[] {
  writeJson(channelFiles.staged, { findings });
  return findings;
}
