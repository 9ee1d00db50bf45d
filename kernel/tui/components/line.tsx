import { Box, Transform } from 'ink';
import { createContext, useContext } from 'react';
import { type Palette, styled } from '../text/palette.ts';
import { apart, clip, type Spans, span, widthOf } from '../text/spans.ts';

export const PaletteContext = createContext<Palette>({});

/** Exactly `height` rows, none wider than `width`. */
export function Lines({
  lines,
  width,
  height = lines.length,
}: Readonly<{ lines: readonly Spans[]; width: number; height?: number }>) {
  const palette = useContext(PaletteContext);
  const text = lines.slice(0, height).map((line) => styled(clip(line, width), palette));
  // Ink keeps every string that it measures for ever, so it measures a constant and is given the text afterwards.
  return (
    <Box width={width} height={height} flexShrink={0}>
      {height > 0 && <Transform transform={(_, row) => text[row] ?? ''}>{'.\n'.repeat(height).trimEnd()}</Transform>}
    </Box>
  );
}

/** A rule with a title at its left, and the gist of its section at its right. */
export function Heading({ title, gist = [], width }: Readonly<{ title: Spans; gist?: Spans; width: number }>) {
  const room = width - widthOf(title) - 3;
  const right = gist.length > 0 && room >= Math.min(10, widthOf(gist)) ? [span(' '), ...clip(gist, room)] : [];
  return <Lines lines={[apart([...title, span(' ')], right, width, '─')]} width={width} />;
}
