// What a person does on the dashboard.

import { readFileSync } from 'node:fs';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { openPage } from './chromium';
import type { Collector } from './collector';
import type { Lifetime } from './lifetime';

export const MARKUP = '<img src=x onerror=alert(1)>, \\';

export class Dashboard {
  private constructor(
    readonly page: Page,
    /** Uncaught errors, and markup that ran. */
    readonly problems: string[],
    readonly url: string,
  ) {}

  /** Signed in, at `url` if the collector is behind a proxy. */
  static async open(
    t: Lifetime,
    collector: Collector,
    options: BrowserContextOptions = {},
    url = collector.url,
  ): Promise<Dashboard> {
    const { page, problems } = await openPage(t, options);
    page.on('dialog', (dialog) => {
      if (dialog.type() === 'alert') problems.push('markup ran');
      void dialog.accept();
    });
    await page.goto(`${url}/login#token=${collector.signInLink?.split('#token=')[1]}`);
    await page.getByRole('button', { name: 'Signed in as' }).waitFor();
    return new Dashboard(page, problems, url);
  }

  async settled(): Promise<void> {
    await this.page.locator('header').waitFor();
    // One answer can lead to the next question.
    for (let round = 0; round < 2; round++) {
      await this.page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))');
      await this.page.locator('[aria-busy=true]').first().waitFor({ state: 'detached', timeout: 120_000 });
    }
  }

  async go(query: string): Promise<void> {
    await this.page.goto(`${this.url}/?${query}`);
    await this.settled();
  }

  async visit(name: string): Promise<void> {
    await this.page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name }).click();
    await this.settled();
  }

  parameter(name: string): string[] {
    return new URL(this.page.url()).searchParams.getAll(name);
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  link(name: string): Locator {
    return this.page.getByRole('link', { name, exact: true });
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  card(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  async sees(words: string | RegExp): Promise<void> {
    await this.page.getByText(words).first().waitFor();
  }

  /** Types into a combobox, and takes the option that starts so. */
  async pick(label: string, typed: string, option: string): Promise<void> {
    await this.page.getByRole('combobox', { name: label, exact: true }).fill(typed);
    await this.page.getByRole('option').getByText(option, { exact: true }).click();
  }

  /** What is said beside a field that has a mistake. */
  async mistakeIn(label: string): Promise<string> {
    const about = await this.field(label)
      .and(this.page.locator('[aria-invalid=true]'))
      .getAttribute('aria-describedby');
    return this.page.locator(`[id="${about}"]`).innerText();
  }

  /** The figures of the first row with that name, between bars. */
  async row(name: string): Promise<string> {
    const row = this.page
      .getByRole('row')
      .filter({ has: this.page.getByRole('rowheader', { name }) })
      .first();
    await row.waitFor();
    return (await row.getByRole('cell').allInnerTexts()).filter(Boolean).join('|');
  }

  async namesIn(table: string): Promise<string[]> {
    await this.settled();
    return (await this.card(`Table: ${table}`).getByRole('rowheader').allInnerTexts()).map((name) =>
      name.trim(),
    );
  }

  async download(table: string): Promise<{ name: string; bytes: Buffer; lines: string[] }> {
    const [saved] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button(`Download ${table}`).click(),
    ]);
    const bytes = readFileSync(await saved.path());
    return {
      name: saved.suggestedFilename(),
      bytes,
      lines: new TextDecoder().decode(bytes).trimEnd().split('\n'),
    };
  }
}
