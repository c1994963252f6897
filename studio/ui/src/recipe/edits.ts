// Edits change a recipe's text in place, so all that they do not touch stays as it was written.

import { applyEdits, findNodeAtLocation, modify, parseTree } from "jsonc-parser";

export type Part = "input" | "output";
export type Texts = Record<Part, string>;
export type Path = (string | number)[];
export type Edit = (texts: Texts) => Texts;

const inPart =
  (part: Part, change: (text: string) => string): Edit =>
  (texts) => ({ ...texts, [part]: change(texts[part]) });

function nodeAt(text: string, path: Path) {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

function modified(text: string, path: Path, value: unknown, isArrayInsertion = false): string {
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
  return applyEdits(text, modify(text, path, value, { formattingOptions, isArrayInsertion }));
}

export const all =
  (...edits: (Edit | false | undefined)[]): Edit =>
  (texts) =>
    edits.reduce<Texts>((edited, edit) => (edit ? edit(edited) : edited), texts);

/** Sets a member, or with undefined removes it. */
export const set = (part: Part, path: Path, value: unknown): Edit =>
  value === undefined ? remove(part, path) : inPart(part, (text) => modified(text, path, value));

/** Puts items into a list, from the index that ends the path. */
export const insert = (part: Part, path: Path, ...items: unknown[]): Edit =>
  inPart(part, (text) => items.reduceRight<string>((edited, item) => modified(edited, path, item, true), text));

export const remove = (part: Part, path: Path): Edit =>
  inPart(part, (text) => {
    const node = nodeAt(text, path);
    const siblings = node?.parent?.type === "array" ? node.parent.children : undefined;
    const before = siblings?.at(-2);
    if (!node) return text;
    if (!before || siblings?.at(-1) !== node) return modified(text, path, undefined);
    // The library leaves a character of the last item behind when the bracket follows it at once.
    return text.slice(0, before.offset + before.length) + text.slice(node.offset + node.length);
  });

/** Gives a member another name, in its place. */
export const rename = (part: Part, path: Path, name: string): Edit =>
  inPart(part, (text) => {
    const key = nodeAt(text, path)?.parent?.children?.[0];
    return key ? applyEdits(text, [{ offset: key.offset, length: key.length, content: JSON.stringify(name) }]) : text;
  });

export const pathOf = (dotted: string): Path => dotted.split(".").map((key) => (/^\d+$/.test(key) ? +key : key));
