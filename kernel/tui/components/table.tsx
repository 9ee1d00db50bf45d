import type { TableModel } from '../model/table.ts';
import { clipMiddle, pad, type Spans, span, widthOf } from '../text/spans.ts';
import { Lines } from './line.tsx';

export function Table({ table, width, height }: Readonly<{ table: TableModel; width: number; height: number }>) {
  const { rows, selected, empty } = table;
  const aligned = rows.map((row) => row.slice(0, -1));
  const widths = Array.from({ length: Math.max(0, ...aligned.map(({ length }) => length)) }, (_, column) =>
    Math.min(Math.floor(width / 3), Math.max(...aligned.map((row) => widthOf(row[column] ?? [])))),
  );
  // The tasks of a sweep differ only at the end of their ids.
  const name = (cell: Spans, index: number) =>
    cell.map(({ text, tone }) => clipMiddle({ text, tone: index === selected ? 'strong' : tone }, widths[0] ?? 0));
  const line = (row: Spans[], index: number): Spans => [
    span(index === selected ? '❯ ' : '  ', 'accent'),
    ...row.flatMap((cell, column) => {
      if (column === row.length - 1) return cell;
      return widths[column] ? [...pad(column === 0 ? name(cell, index) : cell, widths[column]), span('  ')] : [];
    }),
  ];
  return (
    <Lines lines={rows.length > 0 ? rows.map(line) : [[span(`  ${empty}`, 'faint')]]} width={width} height={height} />
  );
}
