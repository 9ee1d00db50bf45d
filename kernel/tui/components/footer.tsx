import type { FooterModel } from '../model/frame.ts';
import { joined, type Spans, span, widthOf, wrap } from '../text/spans.ts';
import { Lines } from './line.tsx';

/** Two rows: a message or a blank, then the keys. */
export function Footer({ footer, width }: Readonly<{ footer: FooterModel; width: number }>) {
  const { message, typed, keys } = footer;
  const asked = message ? [message] : [];
  const entry = typed === null ? [] : [span(' '), ...endOf(typed, width - widthOf(asked) - 2), span('▏', 'accent')];
  const hints = keys.map(({ key, does }) => [span(key, 'strong'), span(` ${does}`, 'faint')]);
  // The last key is the way out, so it is the others that give way.
  while (hints.length > 1 && widthOf(joined(hints, '  ')) > width) hints.splice(-2, 1);
  return <Lines lines={[[...asked, ...entry], joined(hints, '  ')]} width={width} />;
}

function endOf(typed: string, width: number): Spans {
  return wrap(span(typed), width).at(-1) ?? [];
}
