import { Box } from 'ink';
import type { ClimbsModel } from '../model/frame.ts';
import type { Size } from '../model/layout.ts';
import { span } from '../text/spans.ts';
import { Heading } from './line.tsx';
import { Table } from './table.tsx';

export function Climbs({ model, size }: Readonly<{ model: ClimbsModel; size: Size }>) {
  return (
    <Box flexDirection="column">
      <Heading title={[span('Climbs', 'strong')]} gist={model.summary} width={size.columns} />
      <Table table={model.table} width={size.columns} height={size.rows - 1} />
    </Box>
  );
}
