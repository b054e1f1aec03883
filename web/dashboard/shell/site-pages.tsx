import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useFiring } from '../data/questions';
import { Alerts } from '../pages/alerts/alerts';
import { Explore } from '../pages/explore/explore';
import { Overview } from '../pages/overview/overview';
import { Regions } from '../pages/regions/regions';
import { Settings } from '../pages/settings/settings';
import { Setup } from '../pages/setup/setup';
import { Turns } from '../pages/turns/turns';
import { Link } from '../parts/link';
import { useView, type View } from '../state/view';
import { Toolbar } from './toolbar';

/** The first of `views` is where the link leads. The others are its parts, or names that old links have. */
const PLACES = [
  { title: 'Overview', views: ['overview'], Page: Overview, hasToolbar: true },
  { title: 'Regions', views: ['regions'], Page: Regions, hasToolbar: true },
  {
    title: 'Explore',
    views: ['explore', 'breakdowns', 'compare', 'load', 'patience'],
    Page: Explore,
    hasToolbar: true,
  },
  { title: 'Turns', views: ['turns', 'slowest'], Page: Turns, hasToolbar: true },
  { title: 'Alerts', views: ['alerts'], Page: Alerts, hasToolbar: false },
  { title: 'Settings', views: ['settings', 'setup'], Page: Settings, hasToolbar: false },
] as const;

type Place = (typeof PLACES)[number];

function placeOf({ query }: View): Place {
  return PLACES.find(({ views }) => views.some((name) => name === query.get('view'))) ?? PLACES[0];
}

export function Navigation(): VNode {
  const view = useView();
  const firing = useFiring().data?.length ?? 0;
  return (
    <nav class="places" aria-label="Pages">
      {PLACES.map((place) => (
        <Link key={place.title} href={view.page(place.views[0])} current={place === placeOf(view)}>
          {place.title}
          {place.title === 'Alerts' && firing > 0 && (
            <span class="count">
              {firing}
              <span class="unseen"> firing</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}

export function SitePage(): VNode {
  const view = useView();
  const { title, Page, hasToolbar } = placeOf(view);
  useEffect(() => {
    document.title = `${title} · ${view.site.name} · ttft`;
  }, [title]);
  return (
    <>
      {view.site.simulated && (
        <p class="simulated">This site is simulated. None of its turns came from real users.</p>
      )}
      {hasToolbar && !view.query.has('turn') && <Toolbar />}
      {view.query.get('view') === 'setup' ? <Setup /> : <Page />}
    </>
  );
}
