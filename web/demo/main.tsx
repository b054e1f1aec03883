import './main.css';
import { render, type VNode } from 'preact';
import { dropSecondClicks } from '../dashboard/parts/single-click';
import { Chat } from './chat';
import { Timing } from './timing';

interface About {
  model: string;
  pretend: boolean;
}

function Demo({ model, pretend }: About): VNode {
  return (
    <>
      <header>
        <h1>
          <img src="assets/icon.svg" alt="" width="26" height="26" /> ttft demo
        </h1>
        <a href="./?site=demo" target="_blank" rel="noopener">
          Open the report
        </a>
      </header>
      <main>
        {pretend && (
          <p class="notice">
            This is a <strong>pretend model</strong>, with canned replies after a random pause. The probe and
            its timings are real.
          </p>
        )}
        <div class="columns">
          <Chat model={model} />
          <Timing />
        </div>
      </main>
    </>
  );
}

dropSecondClicks();
const about: About = await (await fetch('demo/model')).json();
render(<Demo {...about} />, document.body);
