// Finds elements by their ARIA role and accessible name: role=button[name="Save"].

// The elements that have each role without saying so. The first that fits counts.
const implicitRoles = Object.entries({
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  link: 'a[href], area[href]',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  listbox: 'select[multiple], select[size]:not([size="0"], [size="1"]), datalist',
  combobox: 'select, input[list]',
  searchbox: 'input[type=search]',
  textbox: 'input, textarea',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img:not([alt=""]), svg',
  list: 'ul, ol, menu',
  listitem: 'li',
  rowgroup: 'thead, tbody, tfoot',
  row: 'tr',
  rowheader: 'th[scope=row], th:not([scope=col]):has(~ td)',
  columnheader: 'th',
  gridcell: '[role=grid] td',
  cell: 'td',
  group: 'fieldset, details, optgroup',
  navigation: 'nav',
  complementary: 'aside',
  banner: 'header:not(:is(article, aside, main, nav, section) *)',
  contentinfo: 'footer:not(:is(article, aside, main, nav, section) *)',
  region: 'section:is([aria-label], [aria-labelledby])',
  paragraph: 'p',
  progressbar: 'progress',
  separator: 'hr',
  status: 'output',
  term: 'dt',
  definition: 'dd',
  ...Object.fromEntries(['article', 'caption', 'dialog', 'figure', 'form', 'main', 'meter', 'option', 'search', 'table'].map((name) => [name, name])),
});

const roleOf = (element) => element.getAttribute('role')?.trim().split(/\s+/)[0] || implicitRoles.find(([, css]) => element.matches(css))?.[0];

function isExposed(element) {
  const shown = element.closest('select') ?? element;
  return !element.closest('[aria-hidden=true]') && (shown.checkVisibility({ visibilityProperty: true }) || isVisible(shown));
}

// The text that a reader would hear in a node, without the control that it is the label of.
function spokenText(node, labelled) {
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? node.data : '';
  if (node === labelled || !isExposed(node)) return '';
  const text = node.getAttribute('aria-label') || node.getAttribute('alt') || spokenContent(node, labelled);
  return getComputedStyle(node).display === 'inline' && node.localName !== 'br' ? text : ` ${text} `;
}

function spokenContent(element, labelled) {
  const assigned = element.assignedNodes?.() ?? [];
  return [...(assigned.length ? assigned : (element.shadowRoot ?? element).childNodes)].map((node) => spokenText(node, labelled)).join('');
}

const namedByContent = /^(button|cell|checkbox|columnheader|gridcell|heading|link|menuitem\w*|option|radio|row|rowheader|switch|tab|tooltip|treeitem)$/;

function nameOf(element) {
  const said = (labels) => [...labels].map((label) => (label ? collapse(spokenContent(label, element)) || label.textContent : '')).join(' ');
  const sources = [
    () => said(element.getAttribute('aria-labelledby')?.split(/\s+/).map((id) => element.getRootNode().getElementById(id)) ?? []),
    () => element.getAttribute('aria-label'),
    () => said(element.labels ?? element.querySelectorAll(':scope > :is(legend, caption, figcaption, title)')),
    () => (element.matches('input:is([type=button], [type=submit], [type=reset])') ? element.value || { submit: 'Submit', reset: 'Reset' }[element.type] : ''),
    () => element.getAttribute('alt'),
    () => (namedByContent.test(roleOf(element)) ? spokenContent(element) : ''),
    () => element.getAttribute('title') || element.getAttribute('placeholder'),
  ];
  for (const source of sources) {
    const name = collapse(source() ?? '');
    if (name) return name;
  }
  return '';
}

const roleStates = {
  checked: (element) => (element.indeterminate ? 'mixed' : (element.getAttribute('aria-checked') ?? element.checked ?? false)),
  disabled: (element) => element.matches(':disabled') || !!element.closest('[aria-disabled=true]'),
  expanded: (element) => element.getAttribute('aria-expanded'),
  level: (element) => element.getAttribute('aria-level') ?? element.localName.slice(1),
  pressed: (element) => element.getAttribute('aria-pressed') ?? false,
  selected: (element) => element.getAttribute('aria-selected') ?? element.selected ?? false,
};

// A name is compared whole. A final i ignores case, and *=, ^= and $= take a part.
function nameTest(operator, written) {
  const pattern = patternOf(written);
  if (pattern) return (element) => nameOf(element).search(pattern) >= 0;
  const [, quoted, flag] = /^(".*"|'.*')\s*([is])?$/is.exec(written) ?? [];
  const fold = (text) => (flag?.toLowerCase() === 'i' ? text.toLowerCase() : text);
  const wanted = fold(collapse(unquote(quoted ?? written)));
  const method = { '*=': 'includes', '^=': 'startsWith', '$=': 'endsWith' }[operator];
  return (element) => (method ? fold(nameOf(element))[method](wanted) : fold(nameOf(element)) === wanted);
}

function findRole(body, scope) {
  let [, role, rest] = /^([\w-]*)\s*(.*)$/s.exec(body);
  const tests = [(element) => roleOf(element) === role.toLowerCase(), isExposed];
  while (rest) {
    const [whole, key, operator, written = 'true'] =
      /^\[\s*([\w-]+)\s*(?:([*^$]?=)\s*((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/(?:\\.|[^/\\])*\/)?[^\]]*?))?\s*\]\s*/s.exec(rest) ?? [];
    if (key === 'name') tests.push(nameTest(operator, written));
    else if (key === 'include-hidden') tests[1] = written === 'true' ? () => true : isExposed;
    else if (Object.hasOwn(roleStates, key)) tests.push((element) => String(roleStates[key](element)) === unquote(written));
    else throw new SyntaxError(`a role takes [name], [include-hidden] and [${Object.keys(roleStates).join('], [')}], not ${whole ?? rest}`);
    rest = rest.slice(whole.length);
  }
  return descendants(scope).filter((element) => tests.every((test) => test(element)));
}
