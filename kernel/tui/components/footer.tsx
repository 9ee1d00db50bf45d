import type { FooterModel } from '../model/frame.ts';
import { clipStart, joined, type Spans, span, widthOf, wrap } from '../text/spans.ts';
import { Lines } from './line.tsx';

/** Two rows: a message above the keys. Either takes the other's row when it needs it. */
export function Footer({ footer, width }: Readonly<{ footer: FooterModel; width: number }>) {
  return <Lines lines={rowsOf(footer, width)} width={width} />;
}

function rowsOf({ message, typed, asking, keys }: FooterModel, width: number): Spans[] {
  const hints = keys.map(({ key, does }) => [span(key, 'strong'), span(` ${does}`, 'faint')]);
  const spilled: Spans[] = [];
  // The last key is the way out, so it is the others that give way.
  while (hints.length > 1 && widthOf(joined(hints, '  ')) > width) spilled.unshift(...hints.splice(-2, 1));
  const bottom = joined(hints, '  ');
  if (!message) return [joined(spilled, '  '), bottom];
  if (typed !== null) {
    const entry = clipStart(span(typed), width - widthOf([message]) - 2);
    return [[message, span(' '), entry, span('▏', 'accent')], bottom];
  }
  const [first = [], second = bottom] = wrap(message, width, { words: true, lines: asking ? 1 : 2 });
  return [first, second];
}
