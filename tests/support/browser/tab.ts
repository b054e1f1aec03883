// What a test does with a loaded page.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertBetween, assertFields, assertPhasesAddUp, type Sample } from '../samples';
import { type Truthy, until } from '../until';
import type { Site } from './site';
import type { Session } from './webdriver';

/** A function or its source. It is sent as text, so it sees only the page's globals and its arguments, as JSON. */
export type InPage<Args extends unknown[], Result> = string | ((...args: Args) => Result);

/** WebDriver's code for that key. */
export const ENTER = '\uE007';
/** Firefox and WebKit round their clocks to a millisecond. */
const CLOCK = 1.1;
/** The most that the probe allows for drawing a frame, by when the next may have begun. */
const DRAWING = 8;

/** Runs `source` as a script of the page's own, since Firefox runs WebDriver's in a sandbox with other globals. */
const INJECT = `const [source, done] = arguments;
  addEventListener('test-result', (event) => done(event.detail), { once: true });
  const element = document.createElement('script');
  element.textContent = source;
  // Just after a navigation, the new document may not have a head yet.
  const inject = () => (document.head ? document.head.appendChild(element).remove() : setTimeout(inject, 10));
  inject();`;

export class Tab {
  readonly call: Session['call'];
  readonly engine: Session['engine'];

  constructor(
    session: Session,
    readonly site: Site,
  ) {
    this.call = session.call;
    this.engine = session.engine;
  }

  async go(url: string): Promise<void> {
    await this.call('POST', '/url', { url });
    // WebKit's first navigation can answer before the page's modules have run.
    const script = `return location.href !== 'about:blank' && document.readyState === 'complete'`;
    await until(`${url} is loaded`, () => this.call<boolean>('POST', '/execute/sync', { script, args: [] }));
  }

  /** Runs `action` in the page and awaits its result. */
  async run<Args extends unknown[], Result>(
    action: InPage<Args, Result>,
    ...args: Args
  ): Promise<Awaited<Result>> {
    // tsx wraps each named function of a TypeScript file in a call of `__name`, which the page lacks.
    const source = `Promise.resolve((named) => named).then((__name) => (${action})(...${JSON.stringify(args)}))
      .then((value) => ({ value }), (error) => ({ error: String(error) }))
      .then((result) => dispatchEvent(new CustomEvent('test-result', { detail: JSON.stringify(result) })))`;
    const { value, error } = JSON.parse(
      await this.call<string>('POST', '/execute/async', { script: INJECT, args: [source] }),
    );
    if (error) throw new Error(`In the page: ${error}`);
    return value;
  }

  async #element(selector: string): Promise<string> {
    const found = await this.call<object>('POST', '/element', { using: 'css selector', value: selector });
    return `/element/${Object.values(found)[0]}`;
  }

  async click(selector: string): Promise<void> {
    await this.call('POST', `${await this.#element(selector)}/click`, {});
  }

  async type(selector: string, text: string): Promise<void> {
    await this.call('POST', `${await this.#element(selector)}/value`, { text });
  }

  /** Makes `action` the page's handler and clicks Send. */
  async send<Args extends unknown[]>(
    action: InPage<Args, unknown> = () => window.chat(),
    ...args: Args
  ): Promise<void> {
    await this.run(`(...args) => onSend(() => (${action})(...args))`, ...args);
    await this.click('#send');
  }

  /** Hides the page, and returns a function that shows it again. */
  async hide(): Promise<() => Promise<void>> {
    if (this.engine === 'webkit') {
      // With no window manager to minimise it, WebKit cannot be hidden, so it is only told that it is.
      const pretend = (value: boolean) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
      };
      await this.run(pretend, true);
      return () => this.run(pretend, false);
    }
    const page = await this.call<string>('GET', '/window');
    const { handle } = await this.call<{ handle: string }>('POST', '/window/new', { type: 'tab' });
    await this.call('POST', '/window', { handle });
    return async () => {
      await this.call('DELETE', '/window');
      await this.call('POST', '/window', { handle: page });
    };
  }

  until<Result>(check: InPage<[], Result>): Promise<Truthy<Awaited<Result>>> {
    return until<Awaited<Result>>(`${check}`, () => this.run(check));
  }

  async samples(count: number): Promise<Sample[]> {
    await until(`${count} samples arrive`, () => this.site.samples.length >= count);
    return this.site.samples;
  }

  sample(): Promise<Sample> {
    return until('a sample arrives', () => this.site.samples[0]);
  }

  /** Leaves the page, which ends every turn, and gives all samples that it sent. */
  async allSamples(): Promise<Sample[]> {
    await this.assertNoProblems();
    await this.go(`${this.site.url}/elsewhere`);
    await sleep(400);
    return this.site.samples;
  }

  /** Asserts that no exception or rejection has reached the page. `/elsewhere` keeps no list of them. */
  async assertNoProblems(): Promise<void> {
    assert.deepEqual(await this.run(() => window.problems ?? []), []);
  }

  /** Asserts that `value` is the time from send to the frame that showed `name`, however busy the machine. */
  async assertPainted(value: number | undefined, name = 'token'): Promise<void> {
    const [low, high] = await this.paintBounds(name);
    assertBetween(value, low, high);
  }

  /** The least and the most that this time can be. */
  async paintBounds(name = 'token'): Promise<[number, number]> {
    const [after, before] = await until(`${name} is painted`, () =>
      this.run((name) => window.sinceSend(name), name),
    );
    return [after - CLOCK, before + CLOCK + DRAWING];
  }

  /** Asserts that the first sample is right about the first paint, and returns it. */
  async paintedSample(expected: Partial<Sample> = {}): Promise<Sample> {
    const sample = await this.sample();
    await this.assertPainted(sample.ttft_ms);
    assertPhasesAddUp(sample);
    assertFields(sample, { outcome: 'ok', ...expected });
    return sample;
  }
}
