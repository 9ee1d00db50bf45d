import { report } from '../../api/report.ts';
import { type ReportFormat, renderReport } from '../../report/document/render.ts';
import { BelayError } from '../../system/errors.ts';
import { EXIT } from '../exit-codes.ts';
import { write } from '../output.ts';

export default async function showReport(
  id: string,
  { format, maxBytes }: { format: ReportFormat; maxBytes?: number },
) {
  if (maxBytes !== undefined && format !== 'md') {
    throw new BelayError('usage', `--max-bytes caps Markdown only. Drop it, or drop --format ${format}.`);
  }
  await write(renderReport(await report(id), format, { maxBytes }));
  return EXIT.done;
}
