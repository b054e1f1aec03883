import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../support/programs';
import { appFile } from '../../files';
import { pinnedVersion, startPython } from '../../python';
import type { Tag, Ui } from '../../ui';

const version = pinnedVersion('chainlit', 'chainlit');

const config = ({ src, site }: Tag): string => `
[UI]
name = "Assistant"
custom_js = "${src}"
custom_js_attributes = 'async data-site="${site}"'

[meta]
generated_by = "${version}"
`;

export const ui: Ui = {
  version,
  start(setting) {
    const folder = scratchFolder();
    mkdirSync(join(folder, '.chainlit'));
    writeFileSync(join(folder, '.chainlit/config.toml'), config(setting.tag));
    const command = [
      'chainlit',
      'run',
      appFile('chainlit', 'app.py'),
      '--headless',
      `--port=${setting.port}`,
    ];
    return startPython(setting, { app: 'chainlit', command, folder });
  },
  field: (page) => page.locator('#chat-input'),
  suggestion: (page) => page.getByRole('button', { name: 'Autumn colours' }),
  stop: (page) => page.locator('#stop-button'),
};
