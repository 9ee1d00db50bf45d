import { Box } from 'ink';
import type { ReaderModel } from '../model/frame.ts';
import type { Size } from '../model/layout.ts';
import { Heading, Lines } from './line.tsx';

export function Reader({ model, size }: Readonly<{ model: ReaderModel; size: Size }>) {
  return (
    <Box flexDirection="column">
      <Lines lines={[model.title]} width={size.columns} />
      <Heading title={model.subtitle} gist={model.position} width={size.columns} />
      <Lines lines={model.lines} width={size.columns} />
    </Box>
  );
}
