import type { VNode } from 'preact';
import type { Cause, Explanation } from '../generated/api';
import { hrefOfLink } from '../state/address';
import { useView } from '../state/view';
import { whoseName } from '../words/filters';
import { capitalised, lowered } from '../words/format';
import { metricName, moreIs } from '../words/metrics';
import { formatStretch } from '../words/times';
import { Link } from './link';

function sentenceOf({ kind, where, phase, from, to }: Cause, metric: string): string {
  const whose = where.length > 0 ? whoseName(where) : 'everyone';
  const [takes, is, are] = to ? ['took', 'was', 'were'] : ['takes', 'is', 'are'];
  const slower =
    moreIs(metric) === 'better' || !phase
      ? `the reply ${is} slower`
      : `${phase === 'wait_ms' ? 'the ' : ''}${lowered(metricName(phase))} ${takes} longer`;
  const what = {
    slower: `${slower} for ${whose}`,
    failing: `more turns ${are} lost for ${whose}`,
    mix: `slow turns with ${whose} ${are} more common`,
  };
  return `${formatStretch(from, to)}, ${what[kind]}.`;
}

/** `within` are the filters of the turns that were explained. */
export function Causes({
  explanation: { causes, metric },
  within,
}: {
  explanation: Explanation;
  within: string[];
}): VNode {
  const view = useView();
  const turnsOf = ({ kind, where, from, to }: Cause): string =>
    view.page('turns', {
      metric,
      where: [...within, ...where, ...(kind === 'failing' ? ['outcome!=ok'] : [])],
      order: kind === 'failing' ? null : 'worst',
      since: null,
      from,
      to: to ?? null,
    });
  return (
    <>
      {causes.map((cause) => (
        <div class="cause" key={cause.link + cause.kind}>
          <div>
            <strong>{sentenceOf(cause, metric)}</strong>
            <p>
              {capitalised(cause.evidence ?? '')}
              {causes.length > 1 && ` This is ${Math.round(100 * cause.share)}% of the change.`}
            </p>
          </div>
          <div class="row">
            <Link class="button" href={turnsOf(cause)}>
              See these turns
            </Link>
            <Link class="button" href={hrefOfLink(cause.link)}>
              Compare with before
            </Link>
          </div>
        </div>
      ))}
    </>
  );
}
