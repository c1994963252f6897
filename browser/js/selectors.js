// Finds elements. Chromium matches the CSS itself wherever it can; the matcher here
// takes over for the extra pseudo-classes and for open shadow roots.

const collapse = (text) => text.replace(/\s+/g, ' ').trim();
const parentOf = (node) => node.parentElement ?? node.parentNode?.host ?? null;

function isVisible(element) {
  const style = getComputedStyle(element);
  if (style.display === 'contents') return [...element.children].some(isVisible) || (!element.children.length && !!element.textContent.trim());
  if (style.visibility !== 'visible' || !element.checkVisibility()) return false;
  const box = element.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

// Calls visit at each character outside quotes and brackets. It may return a number of characters to pass over.
function scan(text, visit) {
  let depth = 0;
  let quote = '';
  for (let i = 0; i < text.length; i++) {
    const c = text[i];
    if (c === '\\') i += /^[\da-f]{1,6} ?/i.exec(text.slice(i + 1, i + 8))?.[0].length ?? 1;
    else if (quote) quote = c === quote ? '' : quote;
    else if (c === '"' || c === "'") quote = c;
    else if (c === '(' || c === '[') depth++;
    else if (c === ')' || c === ']') depth--;
    else if (depth === 0) i += visit(c, i) ?? 0;
  }
}

function split(text, separator) {
  const parts = [];
  let from = 0;
  scan(text, (_, i) => {
    if (!text.startsWith(separator, i)) return 0;
    parts.push(text.slice(from, i).trim());
    from = i + separator.length;
    return separator.length - 1;
  });
  return [...parts, text.slice(from).trim()];
}

const isQuoted = (text) => /^(".*"|'.*')$/s.test(text);
const unquote = (text) => (isQuoted(text) ? text.slice(1, -1).replace(/\\(.)/gs, '$1') : text);

const hasNoText = (element) => /^(SCRIPT|STYLE|NOSCRIPT|HEAD)$/.test(element.nodeName);
const isButtonInput = (element) => element.nodeName === 'INPUT' && /^(submit|button)$/.test(element.type);
let texts = new Map(); // of one query

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (!texts.has(node)) {
    const parts = hasNoText(node) ? [] : [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])];
    texts.set(node, isButtonInput(node) ? node.value : parts.map(textOf).join(''));
  }
  return texts.get(node);
}

const containing = (wanted) => (element) => collapse(textOf(element)).toLowerCase().includes(collapse(wanted).toLowerCase());
const matching = (pattern) => (element) => textOf(element).search(pattern) >= 0;
const exactly = (wanted) => (element) =>
  !hasNoText(element) &&
  [element, ...element.childNodes].some((node) => (node === element || node.nodeType === Node.TEXT_NODE) && collapse(textOf(node)) === collapse(wanted));
const smallest = (test) => (element) => test(element) && ![...element.children, ...(element.shadowRoot?.children ?? [])].some(test);

// Each makes a test of an element from the text between its brackets.
const pseudoClasses = {
  visible: () => isVisible,
  scope: () => (element, scope) => element === (scope.documentElement ?? scope),
  'has-text': (text) => containing(unquote(text)),
  text: (text) => smallest(containing(unquote(text))),
  'text-is': (text) => smallest(exactly(unquote(text))),
  'text-matches': (text) => smallest(matching(new RegExp(...split(text, ',').map(unquote)))),
  'nth-match'(text) {
    const parts = split(text, ',');
    const position = Number(parts.pop());
    let found;
    return (element, scope) => element === (found ??= findCSS(parts.join(','), scope))[position - 1];
  },
  has: (text) => (element) => findCSS(text, element).length > 0,
  is: (text) => compileList(text),
  where: (text) => compileList(text),
  not(text) {
    const test = compileList(text);
    return (element, scope) => !test(element, scope);
  },
};
const extraPseudo = /:(visible|has-text|text|text-is|text-matches|nth-match)(?![\w-])/;

function compileCompound(compound) {
  const starts = [0];
  scan(compound, (c, i) => void (i > 0 && ':.#'.includes(c) && compound[i - 1] !== ':' && starts.push(i)));
  let css = '';
  const tests = [];
  starts.forEach((start, n) => {
    const piece = compound.slice(start, starts[n + 1]);
    const [, name, argument = '', rest] = /^:([\w-]+)(?:\((.*)\))?(\[.*)?$/s.exec(piece) ?? [];
    if (name === 'scope' || (Object.hasOwn(pseudoClasses, name) && extraPseudo.test(piece))) {
      tests.push(pseudoClasses[name](argument.trim()));
      css += rest ?? '';
    } else css += piece;
  });
  return (element, scope) => (!css || element.matches(css)) && tests.every((test) => test(element, scope));
}

// Compiles "a > b c" to a test of c, which looks left through each combinator.
function compileComplex(complex) {
  let test = null;
  let combinator = ' ';
  let from = 0;
  const add = (compound) => {
    if (!compound) return;
    const [own, left, joined] = [compileCompound(compound), test, combinator];
    const step = '+~'.includes(joined) ? (element) => element.previousElementSibling : parentOf;
    const repeats = ' ~'.includes(joined);
    const leftHolds = (element, scope) => {
      for (let other = step(element); other; other = repeats && other !== scope && step(other)) if (left(other, scope)) return true;
      return false;
    };
    test = left ? (element, scope) => own(element, scope) && leftHolds(element, scope) : own;
    combinator = ' ';
  };
  scan(complex, (c, i) => {
    if (!/[\s>+~]/.test(c)) return;
    add(complex.slice(from, i));
    from = i + 1;
    if (c.trim()) combinator = c;
  });
  add(complex.slice(from));
  if (!test) throw new SyntaxError('empty selector');
  return test;
}

function compileList(list) {
  const tests = split(list, ',').map((complex) => compileComplex(/^[>+~]/.test(complex) ? `:scope ${complex}` : complex));
  return (element, scope) => tests.some((test) => test(element, scope));
}

function descendants(root, found = []) {
  if (root.shadowRoot) descendants(root.shadowRoot, found);
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    if (element.shadowRoot) descendants(element.shadowRoot, found);
  }
  return found;
}

function hasShadows() {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) if (walker.currentNode.shadowRoot) return true;
  return false;
}

function findCSS(css, scope) {
  if (scope === document && !extraPseudo.test(css) && !hasShadows()) return [...document.querySelectorAll(css)];
  const test = compileList(css);
  if (/^(:scope\s*)?[+~]/.test(css)) return descendants(scope.parentNode).filter((element) => test(element, scope));
  return [...(css.includes(':scope') && scope !== document ? [scope] : []), ...descendants(scope)].filter((element) => test(element, scope));
}

// Gives nodes of any kind, or the one number, string or boolean that the path works out to.
function findXPath(path, scope) {
  const result = document.evaluate(scope !== document && path.startsWith('/') ? `.${path}` : path, scope);
  if (result.resultType === XPathResult.NUMBER_TYPE) return [result.numberValue];
  if (result.resultType === XPathResult.STRING_TYPE) return [result.stringValue];
  if (result.resultType === XPathResult.BOOLEAN_TYPE) return [result.booleanValue];
  const nodes = [];
  for (let node; (node = result.iterateNext()); ) nodes.push(node);
  return nodes;
}

function patternOf(text) {
  const [, pattern, flags] = /^\/(.+)\/([a-z]*)$/s.exec(text) ?? [];
  return pattern && new RegExp(pattern, flags);
}

// In bare text, \u003e is a > that does not end it.
const unescapeBare = (text) => text.replace(/\\u([\da-f]{4})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));

function findText(text, scope) {
  const pattern = patternOf(text);
  const test = pattern ? matching(pattern) : isQuoted(text) ? exactly(unquote(text)) : containing(unescapeBare(text));
  return [...(scope === document ? [] : [scope]), ...descendants(scope)].filter(smallest(test));
}

function findPart(part, scopes) {
  let [, engine, body] = /^([\w-]+)\s*=\s*(.*)$/s.exec(part) ?? [];
  if (!engine) [engine, body] = [isQuoted(part) ? 'text' : /^\(*(\/\/|\.\.)/.test(part) ? 'xpath' : 'css', part];
  const within = (find, text) => [...new Set(scopes.flatMap((scope) => find(text, scope)))];
  switch (engine) {
    case 'css':
      return within(findCSS, body);
    case 'xpath':
      return within(findXPath, body);
    case 'text':
      return within(findText, body);
    case 'role':
      return within(findRole, body);
    case 'id':
    case 'data-testid':
    case 'data-test-id':
    case 'data-test':
      return within(findCSS, `[${engine}="${CSS.escape(unquote(body))}"]`);
    case 'nth':
      return [scopes.at(Number(body))].filter(Boolean);
    case 'visible':
      return scopes.filter((element) => isVisible(element) === (body === 'true'));
  }
  throw new SyntaxError(`unknown engine "${engine}="; use CSS, text=, role=, xpath=, id= or nth=`);
}

// An apostrophe or a bracket in bare text opens nothing.
function partsOf(selector) {
  const [first] = /^text\s*=\s*[^"'\s]/.test(selector) ? selector.split('>>') : split(selector, '>>');
  const end = selector.indexOf('>>', first.length);
  return [first.trim(), ...(end < 0 ? [] : partsOf(selector.slice(end + 2).trim()))];
}

function findAll(selector) {
  texts = new Map();
  try {
    return partsOf(selector.trim()).reduce((scopes, part) => findPart(part, scopes), [document]);
  } catch (error) {
    throw new Error(`cannot read the selector ${selector}: ${error.message.replace(/^Failed to execute [^:]*: /, '')}`);
  }
}
