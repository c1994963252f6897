// Selectors for a place in a tree of data.

import type { Json, Step } from "../../api/types";
import type { Path } from "../../recipe/edits";
import type { Proposal } from "../../state/pick";

type Keys = (string | number | null)[]; // null stands for every item

const jsonKey = (key: Keys[number]) => {
  if (typeof key !== "string") return `[${key ?? "*"}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `['${key.replace(/['\\]/g, "\\$&")}']`;
};

const xmlKey = (key: Keys[number]) => (typeof key === "string" ? `/${key}` : key === null ? "" : `[${key + 1}]`);

export const selectorOf = (keys: Keys, xml: boolean) =>
  xml ? keys.map(xmlKey).join("") : `$${keys.map(jsonKey).join("")}`;

function stepFor(selector: string, xml: boolean, whole: boolean, many = false): Step {
  const kind = xml ? { kind: "xpath", ignoreNamespaces: true } : { kind: "jsonpath" };
  return { type: "extract", ...kind, selector, ...((whole || !xml) && { take: "json" }), ...(many && { many }) };
}

/** The ways to read a value: from each item of its list, by itself, and from all items at once. */
export function proposalsFor(path: Path, value: Json, xml: boolean, before: Step[] = []): Proposal[] {
  const name = path.findLast((key) => typeof key === "string" && key !== "text()")?.toString() ?? "value";
  const whole = typeof value === "object" && value !== null;
  const own = selectorOf(path, xml);
  const alone = { name, sentence: `the value at ${own}`, chain: [...before, stepFor(own, xml, whole)] };
  const at = path.findLastIndex((key) => typeof key === "number");
  if (at < 0) return [alone];
  const [list, rest] = [[...path.slice(0, at), null], path.slice(at + 1)];
  const [items, every] = [selectorOf(list, xml), selectorOf([...list, ...rest], xml)];
  const together = {
    name,
    sentence: `every ${every}, as one list`,
    chain: [...before, stepFor(every, xml, whole, true)],
  };
  if (before.length || !rest.length) return [alone, together];
  const part = stepFor((xml ? "/*" : "") + selectorOf(rest, xml), xml, whole);
  return [
    { name, sentence: `a record for each ${items}`, chain: [stepFor(items, xml, true, true), part] },
    alone,
    together,
  ];
}

/** Whether an origin's path names this place. The engine writes keys and first positions in its own way. */
export function samePlace(origin: string | undefined, selector: string): boolean {
  const bare = (path: string) =>
    path.replace(/\[1\](?=\/|$)/g, path.startsWith("$") ? "[1]" : "").replace(/\['(\w+)'\]/g, ".$1");
  return origin !== undefined && bare(origin) === bare(selector);
}
