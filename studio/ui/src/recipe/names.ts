import type { Input, Output } from "../api/types";
import { placeAll } from "./steps";

/** Writes the first four words of a text in lowerCamelCase. */
export function camel(text: string, fallback: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const words = plain.replace(/([a-z])([A-Z])/g, "$1 $2").match(/[A-Za-z0-9]+/g) ?? [];
  const cased = (word: string, i: number) => (i ? word.charAt(0).toUpperCase() : word.charAt(0)) + word.slice(1);
  const name = words.slice(0, 4).map((word, i) => cased(word.toLowerCase(), i));
  return /^[a-z]/.test(name.join("")) ? name.join("") : fallback + name.join("");
}

export const isName = (text: string) => /^[A-Za-z_]\w*$/.test(text);

/** Gives a function that makes a name unlike the taken ones, and unlike those that it made before. */
export function namer(taken: (string | undefined)[]): (wanted: string) => string {
  const used = new Set(taken);
  return (wanted) => {
    let name = wanted;
    for (let n = 2; used.has(name); n++) name = `${wanted}${n}`;
    used.add(name);
    return name;
  };
}

export const idNamer = (input: Input) =>
  namer(["page", "start", "vars", "env", ...placeAll(input.steps).flatMap(({ step }) => [step.id, step.as])]);

export const fieldNamer = (output: Output) => namer(Object.keys(output.fields));

/** Writes text as a pattern that matches it, whatever its spacing. */
export const escapePattern = (text: string) =>
  text
    .trim()
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
