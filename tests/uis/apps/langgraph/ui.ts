import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../../../support/bundle';
import { freePort } from '../../../support/loopback';
import { scratchFolder } from '../../../support/programs';
import { appFile, npmVersion } from '../../files';
import { startPython } from '../../python';
import type { Ui } from '../../ui';
import { script, startWebApp } from '../../web-app';

const CONFIG = { dependencies: ['.'], graphs: { agent: './graph.py:graph' } };

export const ui: Ui = {
  version: npmVersion('@langchain/langgraph-sdk'),
  async start(setting) {
    const [folder, port] = [scratchFolder(), await freePort()];
    copyFileSync(appFile('langgraph', 'graph.py'), join(folder, 'graph.py'));
    writeFileSync(join(folder, 'langgraph.json'), JSON.stringify(CONFIG));
    await startPython(
      { ...setting, port },
      {
        app: 'langgraph',
        command: ['langgraph', 'dev', '--no-browser', '--no-reload', `--port=${port}`],
        folder,
        env: {
          LANGGRAPH_CLI_NO_ANALYTICS: '1',
          LANGGRAPH_NO_VERSION_CHECK: 'true',
          LANGSMITH_TRACING: 'false',
        },
      },
    );
    const app = bundle(appFile('langgraph', 'app.tsx'), {
      define: { API_URL: `"http://127.0.0.1:${port}"` },
    });
    await startWebApp(setting, 'langgraph', { '/app.js': script(app) });
  },
  field: (page) => page.getByRole('textbox'),
  suggestion: (page) => page.getByRole('button', { name: 'Why do leaves turn?' }),
  regenerate: (page) => page.getByRole('button', { name: 'Regenerate' }).last(),
  stop: (page) => page.getByRole('button', { name: 'Stop' }),
};
