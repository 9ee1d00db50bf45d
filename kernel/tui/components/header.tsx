import type { Layout } from '../model/layout.ts';
import type { HeaderModel } from '../model/state.ts';
import { apart, clip, type Spans, span, widthOf, wrap } from '../text/spans.ts';
import { Lines } from './line.tsx';

/** Where there is no room for the chart, its `progress` takes the goal's place. */
export function Header({
  header,
  layout,
  progress,
}: Readonly<{ header: HeaderModel; layout: Layout; progress: Spans }>) {
  const { id, state, aside, goal, notice } = header;
  const { width, noticeRows } = layout;
  const name = clip([span(id, 'strong')], Math.max(12, width - widthOf(state) - 2));
  const lines = [
    apart([...name, span('  '), ...state], aside, width),
    progress.length > 0 ? progress : [span(goal, 'faint')],
    ...(notice ? wrap(notice, width, { words: true, lines: noticeRows }) : []),
  ];
  return <Lines lines={lines} width={width} height={2 + noticeRows} />;
}
