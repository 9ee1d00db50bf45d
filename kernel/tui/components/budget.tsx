import { Box } from 'ink';
import type { BudgetModel, MeterModel } from '../model/budget.ts';
import { GUTTER } from '../model/layout.ts';
import { pad, type Spans, span, widthOf } from '../text/spans.ts';
import { Heading, Lines } from './line.tsx';

const LEGEND = [span(' ■', 'accent'), span(' used', 'faint'), span(' □', 'second'), span(' reserved ░ held', 'faint')];

export function Budget({ budget, width, columns }: Readonly<{ budget: BudgetModel; width: number; columns: number }>) {
  const { meters, forecast } = budget;
  const rows = Math.ceil(meters.length / columns);
  const each = Math.floor((width - GUTTER * (columns - 1)) / columns);
  const title = [span('Budget', 'strong'), ...(width > widthOf([...LEGEND, ...forecast]) + 9 ? LEGEND : [])];
  const groups = Array.from({ length: columns }, (_, column) => meters.slice(column * rows, (column + 1) * rows));
  return (
    <Box flexDirection="column">
      <Heading title={title} gist={forecast} width={width} />
      <Box columnGap={GUTTER}>
        {groups.map((group) => group[0] && <Meters key={group[0].label} meters={group} width={each} />)}
      </Box>
    </Box>
  );
}

function Meters({ meters, width }: Readonly<{ meters: MeterModel[]; width: number }>) {
  const labels = Math.max(...meters.map(({ label }) => label.length)) + 1;
  // Wide enough for most figures, so that the bars keep their length as the figures change.
  const figures = Math.max(width > 60 ? 18 : 10, ...meters.map((meter) => widthOf(meter.figures)));
  const cells = Math.max(0, width - labels - figures - 1);
  const lines = meters.map((meter) => [
    ...pad([span(meter.label, meter.low ? 'warn' : 'plain')], labels),
    ...bar(meter, cells),
    span(' '),
    ...meter.figures,
  ]);
  return <Lines lines={lines} width={width} />;
}

function bar({ shares, low }: MeterModel, cells: number): Spans {
  if (!shares) return pad([span('no limit', 'faint')], cells);
  // Whatever is there at all gets a cell, while there is room.
  const sized = (share: number, room: number) => Math.min(room, share > 0 ? Math.max(1, Math.round(share * cells)) : 0);
  const used = sized(shares.used, cells - (shares.reserved > 0 && cells > 1 ? 1 : 0));
  const reserved = sized(shares.reserved, cells - used);
  const held = sized(shares.held, cells - used - reserved);
  return [
    span('■'.repeat(used), low ? 'warn' : 'accent'),
    span('□'.repeat(reserved), 'second'),
    span('·'.repeat(cells - used - reserved - held) + '░'.repeat(held), 'faint'),
  ];
}
