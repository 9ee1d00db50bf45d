import { count, printable } from '../../../shared/text.ts';
import { doctor } from '../../api/doctor.ts';
import type { Diagnosis } from '../../preflight/preflight.ts';
import { table } from '../../report/table.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson } from '../output.ts';

const MARKS = { passed: 'ok', failed: 'FAILED', skipped: 'skipped' };

export default async function examine(repo: string | undefined, flags: { config?: string; json?: boolean }) {
  const diagnosis = await doctor({ repo, config: flags.config });
  await (flags.json ? printJson(diagnosis) : print(printable(diagnosisText(diagnosis))));
  return EXIT[diagnosis.kind ?? 'done'];
}

function diagnosisText({ checks, kind }: Diagnosis): string {
  const rows = checks.flatMap(({ name, state, message, warnings }) => [
    ...message.split('\n').map((line, index) => (index === 0 ? [MARKS[state], name, line] : ['', '', line])),
    ...warnings.map((warning) => ['warning', name, warning]),
  ]);
  const failed = count(checks.filter(({ state }) => state === 'failed').length, 'check');
  const verdict = kind
    ? `${failed} failed${kind === 'unavailable' ? ', for a cause that may pass' : ''}.`
    : 'Ready to climb.';
  return `${table(rows)}\n\n${verdict}`;
}
