import type { Spans, Tone } from './spans.ts';

/** The graphic rendition of each tone. */
export type Palette = Partial<Record<Tone, string>>;

const MONOCHROME: Palette = { strong: '1', faint: '2', bad: '1', warn: '1', alarm: '1;7' };

const BASIC: Palette = {
  ...MONOCHROME,
  good: '32',
  bad: '31',
  warn: '33',
  accent: '36',
  second: '35',
  alarm: '1;7;31',
};

/** Middle tones, which can be read on white and on black. No background is ever set. */
const FULL: Palette = {
  strong: '1',
  faint: '38;5;244',
  good: '38;5;29',
  bad: '38;5;167',
  warn: '38;5;166',
  accent: '38;5;32',
  second: '38;5;133',
  alarm: '1;7;38;5;167',
};

/** `depth` is in bits, as Node reports it: 1 under `NO_COLOR`. */
export function paletteFor(depth: number): Palette {
  if (depth >= 8) return FULL;
  return depth >= 4 ? BASIC : MONOCHROME;
}

export function styled(spans: Spans, palette: Palette): string {
  return spans.map(({ text, tone }) => (palette[tone] ? `\x1b[${palette[tone]}m${text}\x1b[0m` : text)).join('');
}
