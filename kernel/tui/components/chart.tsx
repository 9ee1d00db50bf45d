import { Box } from 'ink';
import { useMemo } from 'react';
import type { ChartModel } from '../model/chart.ts';
import { plot } from '../model/plot.ts';
import { clip, span, widthOf } from '../text/spans.ts';
import { Heading, Lines } from './line.tsx';

const LEGEND = [span('  ●', 'good'), span(' accepted  ', 'faint'), span('×', 'bad'), span(' rejected', 'faint')];

export function Chart({ chart, width, height }: Readonly<{ chart: ChartModel; width: number; height: number }>) {
  const { baseline, points, direction, progress } = chart;
  const lines = useMemo(
    () =>
      baseline === null
        ? [[span('No baseline has been measured.', 'faint')]]
        : plot({ baseline, points, direction }, width, height),
    [baseline, points, direction, width, height],
  );
  const title = clip([span(chart.title, 'strong')], width - widthOf(progress) - 3);
  const roomy = points.length > 0 && widthOf([...title, ...LEGEND, ...progress]) + 4 < width;
  return (
    <Box flexDirection="column">
      <Heading title={roomy ? [...title, ...LEGEND] : title} gist={progress} width={width} />
      <Lines lines={lines} width={width} height={height} />
    </Box>
  );
}
