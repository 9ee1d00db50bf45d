import { type BudgetFile, channelFiles } from '../../shared/channel.ts';
import { parseJson } from '../../shared/json.ts';
import { limits } from '../../shared/limits.ts';
import { type Checked, checkRequest, type Fault, type Request, type SleepRequest } from '../../shared/request.ts';
import { byteLength } from '../../shared/text.ts';
import { refuse } from '../failure.ts';
import { readBudget, refuseIfClosed } from './budget.ts';
import { freshId, readChannelFile, remove, writeJson } from './files.ts';
import { inChannel, toolCommand } from './location.ts';
import { withLock } from './lock.ts';

/** `request.json`: the fields of the next sleep. A field added to the sleep's schema can be staged at once. */
export type Staged = Omit<SleepRequest, 'abi' | 'id' | 'type'>;

/** Changes what is staged, provided that the kernel would take the shape of the result. `explain` words a fault. */
export function stage(
  change: (staged: Staged, budget: BudgetFile | undefined) => Staged,
  explain: (fault: Fault) => string,
  beforeWriting?: () => Promise<unknown>,
): Promise<{ staged: Staged; budget: BudgetFile | undefined }> {
  return withLock(async () => {
    const budget = readBudget();
    refuseIfClosed(budget);
    const staged = change(readStaged(), budget);
    const checked = checkAsSent({ type: 'sleep', ...staged });
    if (!checked.ok) refuse(explain(checked));
    await beforeWriting?.();
    writeStaged(staged);
    return { staged, budget };
  });
}

export function readStaged(): Staged {
  const file = readChannelFile(channelFiles.staged);
  if (file.state === 'missing') return { launches: [] };
  if (file.state === 'unfit') refuseDamaged(`it ${file.problem}`);
  const value = parseJson(file.text);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) refuseDamaged('it is not a JSON object');
  const checked = checkRequest({ launches: [], ...value, type: 'sleep' });
  if (!checked.ok) refuseDamaged(`${checked.field} ${checked.problem}`);
  const { abi: _abi, id: _id, type: _type, ...staged } = checked.value as SleepRequest;
  return staged;
}

export function writeStaged(staged: Staged): void {
  writeJson(channelFiles.staged, staged);
}

export function clearStaged(): void {
  remove(channelFiles.staged);
}

/** Checks a request as the kernel will find it: in its envelope, and by its size on disk. */
export function checkAsSent(request: Request): Checked<Request> {
  const sent = { abi: 1, id: freshId(), ...request };
  const checked = checkRequest(sent);
  const bytes = byteLength(JSON.stringify(sent));
  if (!checked.ok || bytes <= limits.requestBytes) return checked;
  const problem = `must be at most ${limits.requestBytes} bytes, got ${bytes}; put long input in files`;
  return { ok: false, field: 'the request', problem };
}

function refuseDamaged(problem: string): never {
  refuse(
    `${inChannel(channelFiles.staged)} is damaged: ${problem}. ` +
      `Run ${toolCommand('cancel')} to discard it, then stage again.`,
  );
}
