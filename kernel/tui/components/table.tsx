import type { TableModel } from '../model/table.ts';
import { pad, type Spans, span, widthOf } from '../text/spans.ts';
import { Lines } from './line.tsx';

export function Table({ table, width, height }: Readonly<{ table: TableModel; width: number; height: number }>) {
  const { rows, selected, empty } = table;
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.min(Math.floor(width / 3), Math.max(...rows.map((row) => widthOf(row[column] ?? [])))),
  );
  const line = (row: Spans[], index: number): Spans => [
    span(index === selected ? '❯ ' : '  ', 'accent'),
    ...row.flatMap((cell, column) => {
      const shown = index === selected && column === 0 ? cell.map(({ text }) => span(text, 'strong')) : cell;
      if (column === row.length - 1) return shown;
      return widths[column] ? [...pad(shown, widths[column]), span('  ')] : [];
    }),
  ];
  return (
    <Lines lines={rows.length > 0 ? rows.map(line) : [[span(`  ${empty}`, 'faint')]]} width={width} height={height} />
  );
}
