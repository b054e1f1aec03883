// Runs in the test page, ahead of the probe.

window.problems = [];
addEventListener('error', (event) => problems.push(`error: ${event.message}`));
addEventListener('unhandledrejection', (event) => problems.push(`rejection: ${event.reason}`));
addEventListener('submit', (event) => event.preventDefault());

window.marks = {};
window.nativeFetch = fetch;
window.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
window.frame = () => new Promise(requestAnimationFrame);
window.block = (ms) => {
  for (const end = performance.now() + ms; performance.now() < end; );
};

// Lets a test wait for the module, which the probe itself gives no sign of.
const { instantiate } = WebAssembly;
window.wasmLoaded = new Promise((resolve) => {
  WebAssembly.instantiate = (...args) => instantiate(...args).finally(() => setTimeout(resolve));
});
/** The probe loads its wasm when someone turns to a text field. */
window.loadWasm = () => {
  document.querySelector('#message').dispatchEvent(new Event('focusin', { bubbles: true }));
  return wasmLoaded;
};

/** Runs `action` when the user clicks or presses Enter, and notes when that was. */
window.onSend = (action) => {
  document.querySelector('#message').onkeydown = (event) => {
    if (event.key === 'Enter') marks.enter = event.timeStamp;
  };
  document.querySelector('#send').onclick = (event) => {
    marks.send = marks.enter ?? event.timeStamp;
    window.finished = action();
  };
};

/** Notes, once, that the page has just been changed to show `name`. The paint lies between the two times. */
window.shown = (name = 'token') => {
  if (marks[name]) return;
  marks[name] = { after: performance.now() };
  requestAnimationFrame(() =>
    requestAnimationFrame(() => {
      marks[name].before = performance.now();
    }),
  );
};

window.add = (html = '<p></p>', parent = log) => {
  parent.insertAdjacentHTML('beforeend', html);
  return parent.lastElementChild;
};

/** A renderer that appends each token to a new paragraph. */
window.bubble = (name) => {
  const paragraph = add();
  return (text) => {
    paragraph.append(text);
    shown(name);
  };
};

/** Nothing in it says that it is a chat, so the probe has only the reply to go by. */
window.post = (url = '/api/reply', init = {}) => fetch(url, { method: 'POST', body: '{"q":"Hi"}', ...init });

window.eachChunk = async (response, visit) => {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) await visit(read.value);
};

window.eachEvent = (response, visit) => {
  let rest = '';
  return eachChunk(response, async (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines) if (line.startsWith('data: {')) await visit(JSON.parse(line.slice(6)));
  });
};

/** Posts, and gives `render` each piece of the answer and `renderOther` every other delta. */
window.chat = async (render = bubble(), { url, renderOther, ...init } = {}) => {
  await eachEvent(await post(url, init), (event) => {
    const delta = event.choices[0]?.delta ?? {};
    return delta.content ? render(delta.content) : renderOther?.(delta);
  });
};
