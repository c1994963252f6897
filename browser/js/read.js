// Reads the live document.

const attributesOf = (element) => [...element.attributes].map(({ name, value }) => [name, value]);

function take(node, what) {
  if (!(node instanceof Node)) return node;
  if (!(node instanceof Element)) return what === 'value' ? node.textContent : collapse(node.textContent ?? '');
  if (what.startsWith('attr:')) return node.getAttribute(what.slice('attr:'.length));
  if (what === 'html') return node.innerHTML;
  if (what === 'json') return node.outerHTML;
  if (what === 'value') return typeof node.value === 'string' ? node.value : node.getAttribute('value');
  return collapse(node.textContent);
}

ocw.read = (_, { Selector, XPath, Take, First }) =>
  (XPath ? findXPath(Selector, document) : findAll(Selector)).slice(0, First ? 1 : undefined).map((node) => take(node, Take));

const remembered = new WeakSet();

const snapshot = (element, Index) => ({
  Index,
  Text: take(element, 'text'),
  HTML: element.innerHTML,
  Value: take(element, 'value'),
  Attributes: attributesOf(element),
  Visible: isVisible(element),
  Remembered: remembered.has(element),
});

ocw.elements = (_, selector) => findAll(selector).filter((node) => node instanceof Element).map(snapshot);

ocw.remember = (_, selector) => findAll(selector).filter(isVisible).forEach((element) => remembered.add(element));

ocw.html = () => (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '') + (document.documentElement?.outerHTML ?? '');

ocw.form = (ms, target) =>
  until(ms, () => {
    const form = find(target);
    if (!(form instanceof HTMLFormElement)) throw new Error(`${describe(form)} is not a form`);
    return [...new FormData(form)].map(([name, value]) => [name, typeof value === 'string' ? value.replace(/\r?\n/g, '\r\n') : value.name]);
  });

ocw.box = (ms, target) =>
  until(ms, () => {
    const element = visible(find(target));
    if (element instanceof HTMLImageElement && !element.complete) throw new NotYet(`${describe(element)} is still loading`);
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + scrollX, y: y + scrollY, width, height };
  });

ocw.storage = () => Object.entries(localStorage).map(([name, value]) => ({ name, value }));

ocw.store = (_, items) => items.forEach(({ name, value }) => localStorage.setItem(name, value));
