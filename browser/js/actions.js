// Acts on elements. Clicks and keys are real input, which the driver sends once these have prepared for it.

const fire = (element, ...types) => types.forEach((type) => element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' })));

// If the page shifts between aiming and pressing, the press is swallowed, so that it cannot act on another element.
let aimed = null;
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
  const guard = (event) => {
    if (!aimed || !event.isTrusted) return;
    aimed.missed ??= !event.composedPath().includes(aimed.receiver);
    if (!aimed.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, guard, { capture: true });
}

function checkForm({ type, form, formNoValidate }) {
  if (type !== 'submit' || !form || form.noValidate || formNoValidate) return;
  const wrong = [...form.elements].find((field) => field.willValidate && !field.validity.valid && isVisible(field));
  if (wrong) throw new Error(`the form would not be sent, because of ${describe(wrong)}: ${wrong.validationMessage}`);
}

ocw.aim = (ms, target) =>
  until(ms, () => {
    const { point, receiver } = reachablePoint(still(enabled(visible(find(target)))));
    if (target.MustSubmit) checkForm(receiver);
    aimed = { receiver };
    return point;
  });

ocw.missed = async () => {
  const missed = aimed?.missed === true;
  aimed = null;
  await ocw.flush();
  return missed;
};

const pickedTypes = ['color', 'date', 'datetime-local', 'month', 'range', 'time', 'week'];
const typedTypes = ['email', 'number', 'password', 'search', 'tel', 'text', 'textarea', 'url'];

function fillPicked(field, text) {
  field.value = text;
  if (field.value !== text.toLowerCase() && field.value !== text) throw new Error(`${describe(field)} does not take "${text}" as a ${field.type}`);
  fire(field, 'input', 'change');
}

function fillTyped(field, text) {
  if (field.type === 'number' && Number.isNaN(Number(text))) throw new Error(`${describe(field)} takes a number, not "${text}"`);
  if (field.type !== 'number' && field.maxLength >= 0 && text.length > field.maxLength) {
    throw new Error(`${describe(field)} takes ${field.maxLength} characters at most, and the text has ${text.length}`);
  }
  field.select();
  if (field.getRootNode().activeElement !== field) throw new NotYet(`${describe(field)} cannot take the focus`);
  if (text || field.value) document.execCommand(text ? 'insertText' : 'delete', false, text);
}

// Returns true when the driver must type the text: rich editors listen for more than an input event.
ocw.fill = (ms, target, text) =>
  until(ms, () => {
    const field = enabled(visible(control(find(target))));
    const picked = pickedTypes.includes(field.type);
    if (!picked && !field.isContentEditable && !(field.select && typedTypes.includes(field.type))) throw new Error(`${describe(field)} is not a text field`);
    if (field.readOnly) throw new NotYet(`${describe(field)} is read-only`);
    field.focus({ preventScroll: true });
    if (field.isContentEditable && !field.select) {
      getSelection().selectAllChildren(field);
      return true;
    }
    if (picked) fillPicked(field, text.trim());
    else fillTyped(field, field.type === 'number' ? text.trim() : text);
    return false;
  });

ocw.leave = () => {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  field?.blur();
  field?.focus({ preventScroll: true });
};

ocw.focus = (ms, target) => until(ms, () => enabled(visible(control(find(target)))).focus());

ocw.fileInput = (ms, target, count) =>
  until(ms, () => {
    const input = enabled(control(find(target)));
    if (input.type !== 'file') throw new Error(`${describe(input)} is not a file input`);
    if (count > 1 && !input.multiple) throw new Error(`${describe(input)} takes one file`);
    return input;
  });

function optionFor(select, { By, Text, Index }, ignoreCase) {
  const same = (text) => (ignoreCase ? collapse(text).toLowerCase() === collapse(Text).toLowerCase() : collapse(text) === collapse(Text));
  const options = [...select.options];
  if (By === 'index') return options[Index];
  const byValue = By !== 'label' && (options.find((option) => option.value === Text) ?? options.find((option) => same(option.value)));
  return byValue || options.find((option) => same(option.label));
}

function selectControl(target) {
  const select = control(find(target));
  if (select.localName !== 'select') throw new Error(`${describe(select)} is not a select`);
  return select;
}

ocw.offers = (ms, target, option, ignoreCase) => until(ms, () => !!optionFor(selectControl(target), option, ignoreCase));

// Returns the way from the document to the control as child indexes, or null from a shadow root.
ocw.select = (ms, target, { Options, Add, Force, IgnoreCase }) =>
  until(ms, () => {
    const select = selectControl(target);
    if (!Force) enabled(visible(select));
    const wanted = Options ?? [];
    const picked = wanted.map((option) => optionFor(select, option, IgnoreCase));
    const absent = wanted.filter((_, i) => !picked[i]).map(({ By, Text, Index }) => (By === 'index' ? `at index ${Index}` : `"${Text}"`));
    if (absent.length) {
      const offered = [...select.options].map((option) => `"${collapse(option.label)}"`);
      throw new NotYet(`${describe(select)} has no option ${absent.join(', ')}; it has ${offered.slice(0, 12).join(', ') || 'none'}${offered.length > 12 ? ', …' : ''}`);
    }
    if (!select.multiple && new Set(picked).size > 1) throw new Error(`${describe(select)} takes one option, not ${picked.length}`);
    const barred = !Force && picked.find((option) => option.matches(':disabled'));
    if (barred) throw new NotYet(`the option "${collapse(barred.label)}" is disabled`);
    if (!Add || !select.multiple) select.selectedIndex = -1;
    for (const option of picked) option.selected = true;
    const way = [];
    for (let node = select; node.parentNode; node = node.parentNode) way.unshift([...node.parentNode.children].indexOf(node));
    const reachable = select.getRootNode() === document;
    fire(select, 'input', 'change');
    return reachable ? way : null;
  });

// A page hears of a scroll in its next frame, which a window that is out of sight may never draw.
const nextFrame = () => new Promise((resolve) => [requestAnimationFrame(() => setTimeout(resolve)), setTimeout(resolve, 3000)]);

ocw.scrollTo = (ms, target) => until(ms, () => find(target).scrollIntoView({ block: 'center', behavior: 'instant' })).then(nextFrame);

ocw.height = () => (document.scrollingElement ?? document.documentElement).scrollHeight;

ocw.scrollToBottom = () => {
  scrollTo({ top: ocw.height(), behavior: 'instant' });
  return nextFrame();
};
