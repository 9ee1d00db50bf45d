import { Box, useInput } from 'ink';
import { keysOf, type Press } from '../keys.ts';
import type { Frame } from '../model/frame.ts';
import { pageSize, SMALLEST } from '../model/layout.ts';
import type { Palette } from '../text/palette.ts';
import { span, wrap } from '../text/spans.ts';
import { Climb } from './climb.tsx';
import { Climbs } from './climbs.tsx';
import { Footer } from './footer.tsx';
import { Lines, PaletteContext } from './line.tsx';
import { Reader } from './reader.tsx';

export function App({
  frame,
  palette,
  onPress,
}: Readonly<{ frame: Frame; palette: Palette; onPress(press: Press): void }>) {
  useInput((input, key) => keysOf(input, key).forEach(onPress));
  const { columns, rows } = pageSize(frame.size);
  return (
    <PaletteContext value={palette}>
      <Box flexDirection="column">
        <Box height={rows} flexShrink={0} flexDirection="column" overflowY="hidden">
          <Box flexShrink={0}>
            <Page frame={frame} />
          </Box>
        </Box>
        <Footer footer={frame.footer} width={columns} />
      </Box>
    </PaletteContext>
  );
}

function Page({ frame: { page, size } }: Readonly<{ frame: Frame }>) {
  if (size.columns < SMALLEST.columns || size.rows < SMALLEST.rows) {
    const plea = span(`Make the terminal at least ${SMALLEST.columns}x${SMALLEST.rows}.`);
    return <Lines lines={wrap(plea, size.columns, { words: true })} width={size.columns} />;
  }
  switch (page.kind) {
    case 'climb':
      return <Climb model={page} />;
    case 'climbs':
      return <Climbs model={page} size={pageSize(size)} />;
    case 'reader':
      return <Reader model={page} size={pageSize(size)} />;
  }
}
