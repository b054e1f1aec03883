import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../support/programs';
import { environment, pinnedVersion, startPython } from '../../python';
import type { Tag, Ui } from '../../ui';

/** Each start copies this over the `static/loader.js` that is served. */
const LOADER = 'lib/python3.12/site-packages/open_webui/frontend/static/loader.js';

const loader = ({ stub, src, site }: Tag): string => `${stub}
{
  const script = document.createElement('script');
  script.src = '${src}';
  script.dataset.site = '${site}';
  document.head.append(script);
}
`;

export const ui: Ui = {
  version: pinnedVersion('open-webui', 'open-webui'),
  start(setting) {
    writeFileSync(join(environment('open-webui'), LOADER), loader(setting.tag));
    const folder = scratchFolder();
    mkdirSync(join(folder, 'static'));
    return startPython(setting, {
      app: 'open-webui',
      command: ['open-webui', 'serve', '--host=127.0.0.1', `--port=${setting.port}`],
      folder,
      env: {
        DATA_DIR: folder,
        STATIC_DIR: join(folder, 'static'),
        WEBUI_AUTH: 'false',
        OPENAI_API_BASE_URL: setting.model.url,
        OPENAI_API_KEY: 'unused',
        ENABLE_OLLAMA_API: 'false',
        RAG_EMBEDDING_ENGINE: 'openai',
        RAG_OPENAI_API_BASE_URL: setting.model.url,
        OFFLINE_MODE: 'true',
        ANONYMIZED_TELEMETRY: 'false',
        DO_NOT_TRACK: 'true',
      },
    });
  },
  async prepare(page) {
    const closeReleaseNotes = page.getByRole('button', { name: "Okay, Let's Go!" });
    if (await closeReleaseNotes.isVisible()) await closeReleaseNotes.click();
  },
  field: (page) => page.locator('#chat-input'),
  suggestion: (page) => page.locator('button.waterfall').first(),
  async regenerate(page) {
    await page.getByLabel('Regenerate').last().click();
    return page.getByText('Try Again');
  },
  stop: (page) => page.getByRole('button', { name: 'Stop' }),
};
