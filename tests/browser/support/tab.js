// What a test does with a loaded page.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/until';

/** Firefox and WebKit round their clocks to a millisecond. */
const CLOCK = 1.1;
/** The most that the probe allows for drawing a frame, by when the next may have begun. */
export const DRAWING = 8;
const PHASES = ['app_ms', 'dns_ms', 'connect_ms', 'tls_ms', 'setup_ms', 'wait_ms', 'render_ms'];

export class Tab {
  constructor(session, site) {
    this.call = session.call;
    this.engine = session.engine;
    this.site = site;
  }

  go(url) {
    return this.call('POST', '/url', { url });
  }

  /** Runs `action` in the page and awaits its result. */
  async run(action, ...args) {
    // As a script of the page's own, since Firefox runs WebDriver's in a sandbox with other globals.
    const script = `const [source, done] = arguments;
      addEventListener('test-result', (event) => done(event.detail), { once: true });
      const element = document.createElement('script');
      element.textContent = source;
      // Just after a navigation, the new document may not have a head yet.
      const inject = () => (document.head ? document.head.appendChild(element).remove() : setTimeout(inject, 10));
      inject();`;
    const source = `Promise.resolve().then(() => (${action})(...${JSON.stringify(args)}))
      .then((value) => ({ value }), (error) => ({ error: String(error) }))
      .then((result) => dispatchEvent(new CustomEvent('test-result', { detail: JSON.stringify(result) })))`;
    const { value, error } = JSON.parse(
      await this.call('POST', '/execute/async', { script, args: [source] }),
    );
    if (error) throw new Error(`In the page: ${error}`);
    return value;
  }

  async element(selector) {
    const found = await this.call('POST', '/element', { using: 'css selector', value: selector });
    return `/element/${Object.values(found)[0]}`;
  }

  async click(selector) {
    await this.call('POST', `${await this.element(selector)}/click`, {});
  }

  async type(selector, text) {
    await this.call('POST', `${await this.element(selector)}/value`, { text });
  }

  /** Makes `action` the page's handler and clicks Send. */
  async send(action = () => chat(), ...args) {
    await this.run(`(...args) => onSend(() => (${action})(...args))`, ...args);
    await this.click('#send');
  }

  /** Hides the page, and returns a function that shows it again. */
  async hide() {
    if (this.engine === 'webkit') {
      // With no window manager to minimise it, WebKit cannot be hidden, so it is only told that it is.
      const pretend = (value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
      };
      await this.run(pretend, true);
      return () => this.run(pretend, false);
    }
    const page = await this.call('GET', '/window');
    const { handle } = await this.call('POST', '/window/new', { type: 'tab' });
    await this.call('POST', '/window', { handle });
    return async () => {
      await this.call('DELETE', '/window');
      await this.call('POST', '/window', { handle: page });
    };
  }

  until(check) {
    return until(`${check}`, () => this.run(check));
  }

  async samples(count) {
    await until(`${count} samples arrive`, () => this.site.samples.length >= count);
    return this.site.samples;
  }

  async sample() {
    return (await this.samples(1))[0];
  }

  /** Leaves the page, which ends every turn, and gives all samples that it sent. */
  async allSamples() {
    assert.deepEqual(await this.run(() => window.problems ?? []), []);
    await this.go(`${this.site.url}/elsewhere`);
    await sleep(400);
    return this.site.samples;
  }

  /** Asserts that `value` is the time from send to the frame that showed `name`, however busy the machine. */
  async assertPainted(value, name = 'token') {
    await this.until(`() => marks['${name}']?.before`);
    const { send, [name]: change } = await this.run(() => marks);
    assertBetween(value, change.after - send - CLOCK, change.before - send + CLOCK + DRAWING);
  }

  /** Asserts that the first sample is right about the first paint, and returns it. */
  async paintedSample(expected = {}) {
    const sample = await this.sample();
    await this.assertPainted(sample.ttft_ms);
    assertPhasesAddUp(sample);
    assertFields(sample, { outcome: 'ok', ...expected });
    return sample;
  }
}

export function assertBetween(value, low, high = Number.POSITIVE_INFINITY) {
  assert.ok(value >= low && value <= high, `${value} is not between ${low} and ${high}`);
}

/** A field that is expected to be undefined must be absent. */
export function assertFields(sample, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, sample[name]])), expected);
}

export function assertPhasesAddUp(sample) {
  const sum = PHASES.reduce((total, phase) => total + (sample[phase] ?? 0), 0);
  assert.equal(sum.toFixed(1), sample.ttft_ms.toFixed(1), JSON.stringify(sample));
}
