import type { VNode } from 'preact';
import { SELDOM, useLive } from '../../data/use-live';
import type { Destinations } from '../../generated/api';
import { useView } from '../../state/view';
import { Budget } from './budget';
import { Firing, History } from './history';
import { Muted } from './mutes';
import { Rules } from './rules';
import { Told } from './told';

export function Alerts(): VNode {
  const view = useView();
  const destinations = useLive<Destinations>(view.route('alerts/destinations'), SELDOM).data?.destinations;
  return (
    <>
      <Firing />
      <Muted />
      <Rules destinations={destinations ?? []} />
      <Budget />
      <History />
      {destinations && <Told destinations={destinations} />}
    </>
  );
}
