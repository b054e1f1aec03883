// The body of scripts/build-picture.

import { join } from 'node:path';
import { Machine, ROOT } from '../support/collector';
import { Dashboard } from '../support/dashboard';
import { Scope } from '../support/lifetime';

const WIDTH = 1240;
const MARGIN = 14;

const scope = new Scope();
try {
  const machine = new Machine(scope);
  const collector = await machine.start('serve');
  await machine.ttft('simulate', '--site', 'shop');
  const it = await Dashboard.open(scope, collector, {
    viewport: { width: WIDTH, height: 1200 },
    deviceScaleFactor: 1.5,
  });
  await it.settled();
  const { y = 0, height = 0 } = (await it.card('Headline').boundingBox()) ?? {};
  const clip = { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN };
  await it.page.screenshot({ path: join(ROOT, 'docs/dashboard.png'), clip });
} finally {
  await scope.end();
}
