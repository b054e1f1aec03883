// The lines that put the probe in each kind of app. docs/uis.md has the same, and its tests run them.

import type { SiteWithSnippet as Site } from '../../generated/api';

interface Recipe {
  name: string;
  steps: [instruction: string, lines: string][];
}

export function collectorOf({ package_url = '' }: Site): string {
  return package_url.slice(0, package_url.lastIndexOf('/'));
}

export function recipesFor(site: Site): Record<string, Recipe> {
  const { name, snippet, package_url } = site;
  const collector = collectorOf(site);
  const stub = snippet.match(/^<script>(.*?)<\/script>/s)?.[1];
  const inPython = `TTFT_SNIPPET = r"""${snippet}"""\n\n`;
  const install: Recipe['steps'][number] = ['Install the package.', `npm install ${package_url}`];
  const init = `import { init } from 'ttft';\n\ninit({ site: '${name}', endpoint: '${collector}/v1/samples' });`;
  return {
    page: {
      name: 'Any web page',
      steps: [['Paste this into the chat page’s head, before its other scripts.', snippet]],
    },
    next: { name: 'Next.js', steps: [install, ['Put this in instrumentation-client.ts.', init]] },
    bundled: {
      name: 'Bundled app',
      steps: [install, ['Put this first in your entry file, before anything that makes a client.', init]],
    },
    gradio: {
      name: 'Gradio',
      steps: [['Launch your app with this.', `${inPython}demo.launch(head=TTFT_SNIPPET)`]],
    },
    streamlit: {
      name: 'Streamlit',
      steps: [
        [
          'Put this at the top of your app.',
          `${inPython}st.html(TTFT_SNIPPET, unsafe_allow_javascript=True)`,
        ],
      ],
    },
    chainlit: {
      name: 'Chainlit',
      steps: [
        [
          'Put this under [UI] in .chainlit/config.toml.',
          `custom_js = "${collector}/ttft.js"\ncustom_js_attributes = 'async data-site="${name}"'`,
        ],
      ],
    },
    webui: {
      name: 'Open WebUI',
      steps: [
        [
          'Put this in open_webui/frontend/static/loader.js, in the installed package, and restart.',
          `${stub}\n{\n  const script = document.createElement('script');\n  script.src = '${collector}/ttft.js';\n  script.dataset.site = '${name}';\n  document.head.append(script);\n}`,
        ],
      ],
    },
  };
}
