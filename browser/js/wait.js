// Waits until an element can be used, and says why it cannot.

// What an attempt throws when it is worth trying again.
class NotYet extends Error {}

// Tries at once, then after each change of the document. A timer covers what no
// observer reports, such as a style sheet that arrives or an animation that ends.
function until(ms, attempt) {
  const deadline = performance.now() + ms;
  return new Promise((resolve, reject) => {
    let observer;
    let timer;
    let restUntil = 0;
    const check = () => {
      const began = performance.now();
      clearTimeout(timer);
      try {
        resolve(attempt());
      } catch (error) {
        if (error instanceof NotYet && began < deadline) {
          // On a busy page, leave at least as much time to the page as the checks take.
          restUntil = 2 * performance.now() - began;
          timer = setTimeout(check, 25);
          if (observer) return;
          observer = new MutationObserver(() => performance.now() >= restUntil && check());
          observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
          return;
        }
        reject(error);
      }
      observer?.disconnect();
    };
    check();
  });
}

function describe(element) {
  const name = element.id ? `#${element.id}` : [...element.classList].slice(0, 2).map((word) => `.${word}`).join('');
  return `<${element.localName}${name}>`;
}

function find({ Selector, Index }) {
  const element = findAll(Selector)[Index];
  if (!(element instanceof Element)) throw new NotYet('nothing matches it');
  return element;
}

// A label stands for its control.
const control = (element) => (element.matches('input, textarea, select') || element.isContentEditable ? element : (element.closest('label')?.control ?? element));

function visible(element) {
  if (!isVisible(element)) throw new NotYet(`${describe(element)} is hidden`);
  return element;
}

function enabled(element) {
  if (element.closest('button:disabled, input:disabled, select:disabled, textarea:disabled, [aria-disabled=true]')) throw new NotYet(`${describe(element)} is disabled`);
  return element;
}

function holds(outer, inner) {
  for (let node = inner; node; node = node.assignedSlot ?? parentOf(node)) if (node === outer) return true;
  return false;
}

const movingProperty = /^(transform|translate|scale|top|left|right|bottom|width|height|margin|inset)/;

function still(element) {
  for (const { effect, playState } of document.getAnimations()) {
    if (playState !== 'running' || !holds(effect.target, element) || effect.getComputedTiming().endTime === Infinity) continue;
    if (effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => movingProperty.test(name)))) throw new NotYet(`${describe(element)} is moving`);
  }
  return element;
}

function elementAt({ X, Y }) {
  let hit = document.elementFromPoint(X, Y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(X, Y)) && inner !== hit; ) hit = inner;
  return hit;
}

// Gives a point at which a click reaches the element, and scrolls if there is none in view.
function reachablePoint(element) {
  const receiver = element.closest('button, a, [role=button], [role=link]') ?? element;
  let cover;
  for (const block of [null, 'center', 'end', 'start']) {
    if (block) element.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    for (const box of element.getClientRects().length ? element.getClientRects() : [...element.children].map((child) => child.getBoundingClientRect())) {
      const [left, right, top, bottom] = [Math.max(box.left, 0), Math.min(box.right, innerWidth), Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right <= left || bottom <= top) continue;
      const point = { X: (left + right) / 2, Y: (top + bottom) / 2 };
      const hit = elementAt(point);
      if (holds(receiver, hit)) return { point, receiver };
      if (hit?.closest('label')?.control === element) return { point, receiver: hit.closest('label') };
      cover = hit ?? cover;
    }
  }
  throw new NotYet(cover ? `${describe(element)} is covered by ${describe(cover)}` : `${describe(element)} is outside the window`);
}

ocw.waitVisible = (ms, selector) =>
  until(ms, () => {
    const matches = findAll(selector);
    if (!matches.some(isVisible)) visible(find({ Selector: selector, Index: 0 }));
  });

ocw.waitEnabled = (ms, target) => until(ms, () => void enabled(find(target)));

// Lets the tasks that are already queued run, a handler's zero timer among them.
ocw.flush = () => new Promise((resolve) => setTimeout(resolve));
