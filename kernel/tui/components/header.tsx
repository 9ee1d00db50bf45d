import type { Layout } from '../model/layout.ts';
import type { HeaderModel } from '../model/state.ts';
import { apart, clip, span, widthOf, wrap } from '../text/spans.ts';
import { Lines } from './line.tsx';

export function Header({ header, layout }: Readonly<{ header: HeaderModel; layout: Layout }>) {
  const { id, state, aside, goal, notice } = header;
  const { width, noticeRows } = layout;
  const name = clip([span(id, 'strong')], Math.max(12, width - widthOf(state) - 2));
  const lines = [
    apart([...name, span('  '), ...state], aside, width),
    [span(goal, 'faint')],
    ...(notice ? wrap(notice, width, { words: true, lines: noticeRows }) : []),
  ];
  return <Lines lines={lines} width={width} height={2 + noticeRows} />;
}
