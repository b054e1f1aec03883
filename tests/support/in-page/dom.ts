export function element<Kind extends HTMLElement>(selector: string, within: ParentNode = document): Kind {
  const found = within.querySelector<Kind>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/** Appends `html`, and returns its last element. */
export function add(html = '<p></p>', parent: Element = element('#log')): Element {
  parent.insertAdjacentHTML('beforeend', html);
  if (!parent.lastElementChild) throw new Error(`${html} has no element`);
  return parent.lastElementChild;
}
