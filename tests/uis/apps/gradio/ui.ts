import { appFile } from '../../files';
import { pinnedVersion, startPython } from '../../python';
import type { Ui } from '../../ui';

export const ui: Ui = {
  version: pinnedVersion('gradio', 'gradio'),
  start: (setting) =>
    startPython(setting, {
      app: 'gradio',
      command: ['python', appFile('gradio', 'app.py')],
      env: { GRADIO_ANALYTICS_ENABLED: 'False', HF_HUB_OFFLINE: '1' },
    }),
  field: (page) => page.getByTestId('textbox'),
  suggestion: (page) => page.getByText('Why do leaves turn?'),
  regenerate: (page) => page.getByRole('button', { name: 'Retry' }),
  stop: (page) => page.locator('button.stop-button'),
  locksOnFailure: true,
};
