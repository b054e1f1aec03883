// Which change to the page is the token, and when it is painted.

import { browserTest } from '../support/browser/test';
import { callTool, DONE, ROLE, say, think } from '../support/replies';
import { assertBetween, assertFields } from '../support/samples';

const speak = (...words) => [ROLE, 50, ...words.flatMap((word) => [say(word), 150]), DONE];

/** A test in which `page` renders `steps`, and calls `shown()` at the change that is the first token. */
function paints(name, steps, page, setup = {}) {
  browserTest(`painted: ${name}`, async (open) => {
    const tab = await open({ steps, ...setup });
    await tab.send(page);
    await tab.paintedSample({ first_token_kind: 'answer' });
  });
}

browserTest('painted: not when the DOM changes, if the page then blocks', async (open) => {
  const tab = await open();
  await tab.send(() => {
    const spinner = add('<p>|</p>');
    setInterval(() => spinner.replaceChildren(`Working ${Date.now() % 1000}`), 10);
    const paragraph = add();
    return chat((text) => {
      paragraph.append(text);
      if (!marks.token) block(150);
      shown();
    });
  });
  assertBetween((await tab.paintedSample()).render_ms, 149);
});

browserTest('painted: in the same frame, when the page renders in an animation frame', async (open) => {
  const tab = await open();
  await tab.send(() => {
    const paragraph = add();
    return chat(async (text) => {
      await frame();
      paragraph.append(text);
      if (marks.token) return;
      marks.token = { after: performance.now() };
      // Whatever comes after this frame must not count.
      requestAnimationFrame(() => {
        marks.token.before = performance.now();
        block(100);
      });
    });
  });
  await tab.paintedSample();
});

paints('Markdown that drops characters', speak('## ', '**', 'Bold', '** move'), () => {
  let source = '';
  const box = add('<div></div>');
  return chat((text) => {
    source += text;
    box.innerHTML = `<h2><strong>${source.replace(/[#*]/g, '')}</strong></h2>`;
    if (text === 'Bold') shown();
  });
});

paints('a numbered list', speak('1. First', ' point'), () => {
  const item = add('<ol></ol>');
  return chat((text) => {
    item.innerHTML += `<li>${text.replace('1. ', '')}</li>`;
    shown();
  });
});

paints('a typewriter that starts after the stream has ended', [say('Typed out'), DONE], async () => {
  let answer = '';
  await chat((text) => {
    answer += text;
  });
  await sleep(400);
  const paragraph = add();
  for (let length = 1; length <= answer.length; length++) {
    paragraph.textContent = `${answer.slice(0, length)}▍`;
    shown();
    await sleep(100);
  }
});

for (const [script, words] of [
  ['Chinese', ['你', '好，世界。']],
  ['emoji', ['👋', '🏽 Hi']],
  ['punctuation alone', ['“', 'Yes”']],
]) {
  paints(script, speak(...words), () => chat());
}

paints('after a label in the same text', speak('Hello'), () => {
  const transcript = add('<pre>You: Hello\n</pre>');
  return chat((text) => {
    transcript.textContent += `AI: ${text}`;
    shown();
  });
});

paints('"I", which is also in the bubble and the spinners', speak('I', ' think'), () => {
  const render = bubble();
  return chat(async (text) => {
    if (text === 'I') {
      add('<p>I need help, so do I</p>');
      add('<p><b>I</b> need help</p>');
      add('<p>AI is thinking…</p>');
      add(`<p>${[...'In progress'].map((letter) => `<span>${letter}</span>`).join('')}</p>`);
      await sleep(120);
    }
    render(text);
  });
});

paints('the same word as the user wrote, in a page that is rendered anew', speak('Hello'), () => {
  const render = (answer) => {
    log.innerHTML = `<p>Hello</p><p>${answer}</p>`;
  };
  render('');
  return chat(async (text) => {
    render('');
    render('…');
    await sleep(120);
    render(text);
    shown();
  });
});

paints('in a shadow root that was there before', speak('Hello'), () => {
  const outer = add('<div></div>').attachShadow({ mode: 'open' });
  const inner = outer.appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
  return chat((text) => {
    inner.append(text);
    shown();
  });
});

paints('in a custom element that fills its shadow root later', speak('Hello'), () => {
  customElements.define(
    'chat-message',
    class extends HTMLElement {
      async connectedCallback() {
        this.attachShadow({ mode: 'open' });
        await sleep(80);
        this.shadowRoot.innerHTML = `<p>${this.title}</p>`;
        shown();
      }
    },
  );
  return chat((text) => add(`<chat-message title="${text}"></chat-message>`));
});

paints('when a hidden bubble is revealed, and not for its screen reader copy', speak('Hello'), () =>
  chat(async (text) => {
    add(`<p style="position:absolute;width:1px;height:1px;overflow:hidden">${text}</p>`);
    const paragraph = add(`<p hidden>${text}</p>`);
    await sleep(120);
    paragraph.hidden = false;
    shown();
  }),
);

paints(
  'only within data-target',
  speak('Hello'),
  () => {
    const render = bubble();
    return chat(async (text) => {
      add(`<aside>${text}</aside>`, document.body);
      await sleep(120);
      render(text);
    });
  },
  { attributes: 'data-target="#log"' },
);

const REASONED = [ROLE, think('Thinking'), 100, think(' it over'), 150, say('Sure'), DONE];

for (const [how, html] of [
  ['not shown', '<template></template>'],
  ['in closed details', '<details><summary>Thinking</summary><p class="thoughts"></p></details>'],
  ['collapsed to no height', '<div style="max-height:0;overflow:hidden"><p class="thoughts"></p></div>'],
  ['transparent', '<p class="thoughts" style="opacity:0"></p>'],
]) {
  browserTest(`painted: reasoning that is ${how} is waiting`, async (open) => {
    const tab = await open({ steps: REASONED });
    await tab.send((html) => {
      const renderOther = ({ reasoning }) => {
        if (reasoning === 'Thinking') add(html);
        document.querySelector('.thoughts')?.append(reasoning ?? '');
      };
      return chat(bubble(), { renderOther });
    }, html);
    const sample = await tab.paintedSample({ first_token_kind: 'answer' });
    assertBetween(sample.first_token_ms, 0, sample.first_answer_ms);
    assertBetween(sample.render_ms - (sample.ttft_ms - sample.first_answer_ms), -0.01, 0.01);
  });
}

browserTest('painted: reasoning that is shown comes first, and the answer has its own time', async (open) => {
  const tab = await open({ steps: REASONED });
  await tab.send(() => {
    const thoughts = bubble();
    const renderAnswer = bubble('answer');
    const render = (text) => sleep(100).then(() => renderAnswer(text));
    return chat(render, { renderOther: ({ reasoning }) => reasoning && thoughts(reasoning) });
  });
  const sample = await tab.paintedSample({ first_token_kind: 'reasoning' });
  await tab.assertPainted(sample.answer_ms, 'answer');
});

browserTest("painted: a tool's name", async (open) => {
  const tab = await open({ steps: [ROLE, callTool('get_weather'), DONE] });
  await tab.send(() =>
    chat(bubble(), { renderOther: (delta) => delta.tool_calls && bubble()('Using Get weather…') }),
  );
  const bounds = await tab.paintBounds();
  const [sample] = await tab.allSamples();
  assertFields(sample, {
    outcome: 'stopped',
    left_during: 'tool',
    first_token_kind: 'tool',
    answer_ms: undefined,
  });
  assertBetween(sample.ttft_ms, ...bounds);
});

browserTest('a reply that is never shown has no ttft_ms', async (open) => {
  const tab = await open();
  await tab.send(() => chat(() => add('<p>Something else</p>')));
  const sample = await tab.sample();
  assertFields(sample, { outcome: 'ok', ttft_ms: undefined, render_ms: undefined, output_tokens: 3 });
  assertBetween(sample.first_token_ms, 60);
});

browserTest('data-feedback times the sign of work, and not one left from before', async (open) => {
  const tab = await open({ attributes: 'data-feedback=".working"', body: '<p class="working">Searched</p>' });
  await tab.send(async () => {
    await sleep(100);
    add('<p class="working">Searching…</p>');
    shown('feedback');
    await sleep(100);
    await chat();
  });
  await tab.assertPainted((await tab.paintedSample()).feedback_ms, 'feedback');
});
