import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { valueName } from '../dimensions';
import { formatCount, formatValue } from '../format';
import type { Report } from '../generated/api';
import { Empty, Failure } from './card';
import { sureValue } from './group-table';
import { ShadeLegend, Shades } from './shade';
import type { Shape } from './world';

interface Props {
  report: Report;
  percentile: string;
  onPick: (country: string) => void;
}

/** The table beside it has the same figures and links, for the keyboard and screen readers. */
export function WorldMap({ report, percentile, onPick }: Props): VNode {
  const [shapes, setShapes] = useState<Shape[] | 'failed'>();
  useEffect(() => {
    import('./world').then(
      ({ SHAPES }) => setShapes(SHAPES),
      () => setShapes('failed'),
    );
  }, []);
  if (shapes === 'failed') return <Failure message="The map could not be loaded. Reload the page." />;
  if (!shapes) return <Empty>Loading the map…</Empty>;

  const groups = new Map(report.groups.map((group) => [group.key?.country, group]));
  const shades = new Shades(
    report.groups.filter(({ key }) => key?.country).map((group) => sureValue(group, percentile)),
  );
  const draw = ({ code, outline, dot }: Shape, at: number): VNode => {
    const group = code && groups.get(code);
    if (!group) return <path key={at} d={outline} />;
    const value = formatValue(report.metric, group.percentiles[percentile]?.value);
    return (
      // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the link in the table
      <g key={at} class={shades.classOf(sureValue(group, percentile))} onClick={() => onPick(code)}>
        <title>{`${valueName('country', code)}: ${percentile} ${value}, ${formatCount(group.samples)} turns`}</title>
        {dot ? <circle cx={dot[0]} cy={dot[1]} r="5" /> : <path d={outline} />}
      </g>
    );
  };
  return (
    <>
      <svg class="map" viewBox="0 0 960 440" role="img" aria-label={`World map of ${percentile} by country`}>
        {shapes.toSorted((a, b) => Number(!!a.dot) - Number(!!b.dot)).map(draw)}
      </svg>
      <ShadeLegend shades={shades} metric={report.metric} />
    </>
  );
}
