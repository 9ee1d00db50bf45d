import { Box } from 'ink';
import type { ListModel } from '../model/frame.ts';
import { GUTTER, type Layout } from '../model/layout.ts';
import { joined, type Spans, span, widthOf } from '../text/spans.ts';
import { Heading } from './line.tsx';
import { Table } from './table.tsx';

/** Jobs, submits and turns: all at once where there is room, and else as tabs. */
export function Lists({ lists, layout }: Readonly<{ lists: ListModel[]; layout: Layout }>) {
  const { width, leftWidth, gap, listsAbreast } = layout;
  const [first, ...others] = lists;
  const focused = lists.find(hasFocus);
  if (!first || !focused) return null;
  if (!listsAbreast) {
    const tabs = lists.map((list) => [span(list.title, hasFocus(list) ? 'strong' : 'faint')]);
    const title = joined(tabs, ' · ');
    const fits = widthOf([...title, ...focused.summary]) + 3 <= width;
    return <List list={focused} title={fits ? title : [span(focused.title, 'strong')]} width={width} />;
  }
  return (
    <Box columnGap={GUTTER}>
      <List list={first} width={leftWidth} />
      <Box flexDirection="column" rowGap={gap}>
        {others.map((list) => (
          <List key={list.title} list={list} width={width - leftWidth - GUTTER} />
        ))}
      </Box>
    </Box>
  );
}

const hasFocus = ({ table }: ListModel) => table.selected !== null;

function List({ list, title, width }: Readonly<{ list: ListModel; title?: Spans; width: number }>) {
  return (
    <Box flexDirection="column">
      <Heading title={title ?? [span(list.title, 'strong')]} gist={list.summary} width={width} />
      <Table table={list.table} width={width} height={list.height} />
    </Box>
  );
}
