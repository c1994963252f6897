// Edits that move steps about.

import type { Input, Offer, Step } from "../api/types";
import { all, type Edit, insert, type Path, pathOf, remove, set } from "./edits";
import { idNamer } from "./names";
import { placeAll, rootOf, sourcesOf, viewOf } from "./steps";

function stepAt(text: string, path: Path): unknown {
  return path.reduce((node, key) => node?.[key], JSON.parse(text));
}

/** Moves a step to an index of a list, both as they are before the move. */
export function moveStep(from: string, list: string, index: number): Edit {
  const [source, target] = [pathOf(from), [...pathOf(list), index]];
  if (`${list}.`.startsWith(`${from}.`)) return all(); // into itself
  const depth = source.length - 1;
  const throughSameList = source.slice(0, depth).every((key, i) => key === target[i]);
  if (throughSameList && Number(target[depth]) > Number(source[depth])) target[depth] = Number(target[depth]) - 1;
  return (texts) => all(remove("input", source), insert("input", target, stepAt(texts.input, source)))(texts);
}

/** Gives a step another id, and follows it in the mapping and in the steps that name it. */
export function renameStep(input: Input, path: string, was: string, id: string): Edit {
  const follow = (source: string) => (rootOf(source) === was ? id + source.slice(was.length) : source);
  const steps = placeAll(input.steps).flatMap((placed) =>
    ["from", "over", "into"].map((key) => placed.step[key] === was && set("input", [...pathOf(placed.path), key], id)),
  );
  const rules = Object.entries(input.mapping).map(([field, rule]) => {
    const sources = sourcesOf(rule).map(follow);
    const changed = sources.join() !== sourcesOf(rule).join();
    const key = rule.each ? "each" : "from";
    return changed && set("input", ["mapping", field, key], Array.isArray(rule.from) ? sources : sources[0]);
  });
  return all(set("input", [...pathOf(path), "id"], id), ...steps, ...rules);
}

/** Wraps the steps that read a page in a paginate. A request is inside it, and a page that a browser shows is not. */
export function paginate(input: Input, next: object, last: Step[] = [], query?: object): Edit {
  const view = viewOf(input.steps, null);
  const loads = view?.list === "steps" ? view.index : 0;
  const from = view?.step.type === "request" ? loads : loads + 1;
  return (texts) => {
    const steps = stepAt(texts.input, ["steps"]) as Step[];
    const body = steps.slice(from).map((step, i) => {
      if (i > 0 || step.type !== "request") return step;
      return query ? { ...step, query } : { ...step, url: "{{page.url}}" };
    });
    const loop = { type: "paginate", next, steps: [...body, ...last] };
    return set("input", ["steps"], [...steps.slice(0, from), loop])(texts);
  };
}

/** Turns the pages by what was picked: a link, or a value of the data. */
export function paginateBy(input: Input, offer: Offer): Edit {
  const step = offer.chain.at(-1) as Step;
  if (step.kind === "jsonpath") {
    if (/^(https?:|\/|\?)/.test(String(offer.value))) return paginate(input, { jsonpath: step.selector });
    const as = idNamer(input)("cursor");
    return paginate(input, { jsonpath: step.selector, as }, [], { cursor: `{{${as}}}` });
  }
  if (input.mode === "web") return paginate(input, { selector: step.selector });
  const id = idNamer(input)("nextPage");
  return paginate(input, { url: `{{${id}}}` }, [{ ...step, id, take: "attr:href", onError: { policy: "skip" } }]);
}
