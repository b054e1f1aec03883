import { appFile } from '../../files';
import { pinnedVersion, startPython } from '../../python';
import type { Ui } from '../../ui';

export const ui: Ui = {
  version: pinnedVersion('streamlit', 'streamlit'),
  start: (setting) =>
    startPython(setting, {
      app: 'streamlit',
      command: [
        'streamlit',
        'run',
        appFile('streamlit', 'app.py'),
        '--server.address=127.0.0.1',
        `--server.port=${setting.port}`,
        '--server.headless=true',
        '--server.fileWatcherType=none',
        '--browser.gatherUsageStats=false',
      ],
    }),
  field: (page) => page.getByTestId('stChatInputTextArea'),
  suggestion: (page) => page.getByText('Why do leaves turn?'),
  stop: (page) => page.getByTestId('stChatInputStopButton'),
};
