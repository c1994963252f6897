import type { Json, Step } from "../api/types";

/** A part of a sentence: plain words, something from the recipe, or an id. */
export type Phrase = string | { code: string } | { id: string };

export const show = (value: unknown): string =>
  value === undefined || value === null ? "" : typeof value === "string" ? value : JSON.stringify(value);

export const isMissing = (value: Json | undefined) =>
  value === undefined || value === null || (Array.isArray(value) && value.length === 0);

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

const code = (value: unknown) => ({ code: show(value) });

/** A pattern that only spells out a text is shown as that text. */
function wording(pattern: unknown): Phrase {
  const text = show(pattern)
    .replace("(?:$|[,;] | and | & )", "…")
    .replace(/^\^|\$$/g, "")
    .replace(/\\s[+*]/g, " ");
  return /[\\[\]()|*+?{]/.test(text.replace(/\\\W/g, "")) ? code(pattern) : `“${text.replace(/\\(\W)/g, "$1")}”`;
}

function extractWords(step: Step): Phrase[] {
  const leads: Record<string, Phrase[]> = {
    label: ["the value beside", wording(step.selector)],
    section: step.selector ? ["the section", wording(step.selector)] : ["the clause with", wording(step.containing)],
    table: ["the table headed", wording(step.selector)],
    region: ["the text at", code(step.selector)],
  };
  const part = step.match || step.line ? ["a part of"] : [];
  const lead = leads[step.kind ?? ""] ?? [step.many ? "every" : "", code(step.selector)];
  return ["Read", ...part, ...lead, ...(step.from ? ["in", { id: step.from }] : [])];
}

/** A step as a short sentence, or null for a step that has no card of its own. */
export function sentenceOf(step: Step): Phrase[] | null {
  const element = code(step.selector ?? step.target);
  const address = (what: string) => (/^\{\{(start|page)\.url\}\}$/.test(show(step.url)) ? what : code(step.url));
  const sentences: Record<string, () => Phrase[]> = {
    request: () => ["Open", address("the document")],
    goto: () => ["Go to", address("the start page")],
    extract: () => extractWords(step),
    set: () => ["Set to", code(step.value)],
    collect: () => ["Add", code(step.value), "to", { id: show(step.into) }],
    emit: () => ["Emit a record"],
    if: () => ["If", code(step.test)],
    forEach: () => [
      "For each",
      { id: show(step.as) },
      "of",
      step.over ? { id: step.over } : element,
      step.emit ? "emit a record" : "",
    ],
    paginate: () => ["On every page, next by", code(Object.values(step.next ?? {})[0])],
    click: () => ["Click", element],
    fill: () => ["Fill", element, "with", code(step.value)],
    select: () => ["Choose", code(step.value ?? step.label ?? step.index ?? step.values), "in", element],
    press: () => ["Press", code(step.key)],
    scroll: () => ["Scroll to", code(step.to)],
    wait: () => ["Wait for", step.ms === undefined ? code(step.selector ?? step.state) : `${show(step.ms)} ms`],
  };
  return Object.hasOwn(sentences, step.type) ? (sentences[step.type]?.().filter(Boolean) ?? null) : null;
}
