// The text field that the user last turned to.

import { idOf } from '../facts.ts';

type Field = HTMLElement & Partial<HTMLInputElement>;

/** A password stays one when the page reveals it. */
const secrets = new WeakSet<Field>();
export let field: Field | undefined;
export let fieldId = 0;

function isForMessages(element: Field): boolean {
  if (/password/.test(`${element.type} ${element.autocomplete}`)) secrets.add(element);
  const isText = element.isContentEditable || /^text/.test(`${element.type}`);
  return isText && !secrets.has(element) && !element.form?.querySelector('[type=password]');
}

/** What the field holds. */
export function draft(): string {
  if (!field?.isConnected || !isForMessages(field)) return '';
  // biome-ignore lint/performance/useDomNodeTextContent: only this keeps an editor's lines apart
  const text = `${field.value ?? field.innerText}`.trim();
  // Editors keep their placeholder among the text.
  return text === field.querySelector('[contenteditable=false]')?.textContent.trim() ? '' : text;
}

/** Takes note of an element that has got the focus. */
export function turnTo(element: Field): void {
  if (isForMessages(element)) {
    // Some pages replace their field. Its successor keeps its name, and so what is known of it.
    const isSame = field === element || (!field?.isConnected && field?.localName === element.localName);
    if (!isSame) fieldId = idOf(element);
    field = element;
  } else if (secrets.has(element)) field = undefined;
}
