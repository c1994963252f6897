import type { Input, Output, Step } from "../api/types";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function parsed(text: string, fallback: unknown): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return isObject(fallback) ? fallback : null;
  }
}

// A recipe that does not load may hold anything. The editors see only members of the types that they expect.

const textKeys = ["id", "kind", "selector", "take", "from", "over", "as"];

function stepsOf(list: unknown): Step[] {
  return (Array.isArray(list) ? list : []).map((item) => {
    const step: Step = isObject(item) ? { ...item, type: String(item.type) } : { type: "?" };
    for (const key of textKeys) if (key in step && typeof step[key] !== "string") step[key] = JSON.stringify(step[key]);
    for (const key of ["steps", "else"]) if (key in step) step[key] = stepsOf(step[key]);
    return step;
  });
}

function objectsOf<T>(map: unknown, tidy: (item: Record<string, unknown>) => object): Record<string, T> {
  const entries = Object.entries(isObject(map) ? map : {});
  return Object.fromEntries(entries.map(([name, item]) => [name, tidy(isObject(item) ? item : {}) as T]));
}

const tidyRule = ({ from, each, transform, ...rest }: Record<string, unknown>) => ({
  ...rest,
  from: Array.isArray(from) ? from.map(String) : from && String(from),
  each: each && String(each),
  transform: (Array.isArray(transform) ? transform : []).map((item) => ({ ...item, op: String(item?.op) })),
});

/** Reads an input recipe. The fallback is the server's reading, for a text that is not JSON. */
export function parseInput(text: string, fallback?: unknown): Input | null {
  const recipe = parsed(text, fallback);
  if (!recipe) return null;
  const start = Array.isArray(recipe.start) ? recipe.start.map((point) => ({ url: String(point?.url) })) : undefined;
  const [id, mode] = [String(recipe.id), String(recipe.mode)];
  return { ...recipe, id, mode, start, steps: stepsOf(recipe.steps), mapping: objectsOf(recipe.mapping, tidyRule) };
}

export function parseOutput(text: string, fallback?: unknown): Output | null {
  const recipe = parsed(text, fallback);
  return recipe && { ...recipe, fields: objectsOf(recipe.fields, (field) => ({ ...field, type: String(field.type) })) };
}
