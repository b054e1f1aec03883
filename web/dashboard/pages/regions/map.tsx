import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { percentileTips } from '../../charts/along';
import { Tip } from '../../charts/plot';
import type { Group } from '../../generated/api';
import { Empty, Failure } from '../../parts/card';
import { valueName } from '../../words/dimensions';
import { formatCount } from '../../words/format';
import type { Shades } from './shades';
import type { Shape } from './world';

interface Props {
  shades: Shades;
  /** The countries that the table is about, if not all. */
  chosen?: string[];
  onPick: (country: string) => void;
}

/** The table beneath has the same figures and links, for the keyboard and screen readers. */
export function WorldMap({ shades, chosen, onPick }: Props): VNode {
  const [shapes, setShapes] = useState<Shape[] | 'failed'>();
  const [pointed, setPointed] = useState<Group>();
  useEffect(() => {
    import('./world').then(
      ({ SHAPES }) => setShapes(SHAPES.toSorted((a, b) => Number(!!a.dot) - Number(!!b.dot))),
      () => setShapes('failed'),
    );
  }, []);
  if (shapes === 'failed') return <Failure message="The map could not be loaded. Reload the page." />;

  const { report, percentile } = shades;
  const groups = new Map(report.groups.map((group) => [group.key?.country, group]));
  const draw = ({ code, outline, dot }: Shape, at: number): VNode => {
    const group = code && groups.get(code);
    if (!group) return <path key={at} d={outline} />;
    return (
      // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the link in the table
      <g
        key={at}
        class={shades.classOf(group)}
        opacity={chosen && !chosen.includes(code) ? 0.3 : 1}
        data-acts={code}
        onClick={() => onPick(code)}
        onPointerEnter={() => setPointed(group)}
        onPointerLeave={() => setPointed(undefined)}
      >
        {dot ? <circle cx={dot[0]} cy={dot[1]} r="5" /> : <path d={outline} />}
      </g>
    );
  };
  return (
    <div class="map">
      {shapes ? (
        <svg viewBox="0 0 960 440" role="img" aria-label={`World map of ${percentile} by country`}>
          {shapes.map(draw)}
        </svg>
      ) : (
        <Empty>Loading the map…</Empty>
      )}
      {pointed && (
        <div class="tip">
          <Tip
            title={valueName('country', pointed.key?.country)}
            rows={[...percentileTips(report.metric, pointed), ['Turns', formatCount(pointed.samples)]]}
          />
        </div>
      )}
    </div>
  );
}
