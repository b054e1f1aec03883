import type { VNode } from 'preact';
import type { Report, Site } from './api';
import { countryName, formatCount, formatValue } from './format';
import { metricName } from './metrics';
import { useLive } from './use-live';
import type { View } from './view';

const COUNTS = [
  ['samples', 'Turns'],
  ['measured', 'Measured'],
  ['errors', 'Errors'],
  ['abandoned', 'Abandoned'],
  ['stopped', 'Stopped'],
  ['hidden', 'Hidden tab'],
] as const;

export function CountryReport({ site, view }: { site: Site; view: View }): VNode {
  const query = new URLSearchParams({ metric: view.metric, since: view.since });
  const { data: report, error } = useLive<Report>(`sites/${site.name}/report?${query}`, 1_000);
  if (error) {
    return (
      <p class="card error" role="alert">
        {error.message}
      </p>
    );
  }
  if (!report) return <p class="card quiet">Loading…</p>;
  if (report.total.samples === 0) return <NoSamples site={site} />;
  return (
    <>
      <Totals report={report} />
      <Countries report={report} />
    </>
  );
}

function NoSamples({ site }: { site: Site }): VNode {
  return (
    <section class="card">
      <h2>No samples in this period</h2>
      <p>
        Paste this into your chat page’s head, before its other scripts, and send a message. It will show here
        by itself.
      </p>
      <pre>{site.snippet}</pre>
    </section>
  );
}

function Totals({ report: { metric, total } }: { report: Report }): VNode {
  return (
    <section class="card">
      <h2>
        {metricName(metric)}{' '}
        <span class="quiet">
          · measured in {formatCount(total.measured)} of {formatCount(total.samples)} turns
        </span>
      </h2>
      <dl class="tiles">
        {Object.entries(total.percentiles).map(([name, { value }]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{formatValue(metric, value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Countries({ report: { metric, total, groups } }: { report: Report }): VNode {
  const percentiles = Object.keys(total.percentiles);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="card scroll" aria-label="By country" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {['Country', ...percentiles, ...COUNTS.map(([, title]) => title)].map((title) => (
              <th scope="col" key={title}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {groups.map((group) => (
            <tr key={group.key?.country}>
              <th scope="row">{countryName(group.key?.country)}</th>
              {percentiles.map((name) => (
                <td key={name}>{formatValue(metric, group.percentiles[name]?.value)}</td>
              ))}
              {COUNTS.map(([count]) => (
                <td class="quiet" key={count}>
                  {formatCount(group[count])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
