// The open recipe: its texts, their way to the disk, and undo.

import { call, messageOf, Refusal } from "../api/client";
import type { Pair } from "../api/types";
import type { Edit, Part, Texts } from "../recipe/edits";
import { parseInput, parseOutput } from "../recipe/parse";
import { refresh, stopRefreshing } from "./refresh";
import { closedRecipe, type Drafts, get, noDrafts, notify, put } from "./store";

const parts: Part[] = ["input", "output"];
const undoDepth = 200;

const textsOf = (pair: Pair): Texts => ({ input: pair.input.text, output: pair.output.text });
const same = (a: Texts, b: Texts) => a.input === b.input && a.output === b.output;

function shown(texts: Texts, disk: Pair | null) {
  const [input, output] = [parseInput(texts.input, disk?.input.recipe), parseOutput(texts.output, disk?.output.recipe)];
  return { texts, input, output };
}

const putAside = new Map<string, Drafts>();

export const hasDrafts = ({ record, json }: Drafts) => record.length > 0 || Boolean(json.input ?? json.output);

export const hasUnsavedWork = () =>
  get().save.state !== "saved" || get().recording !== null || [get().drafts, ...putAside.values()].some(hasDrafts);

/** Settles when the open recipe can be left with nothing lost, and otherwise fails. */
export async function readyToLeave() {
  await saved();
  if (get().recording) throw new Error("There is a recording. Stop it, and keep or discard its steps first.");
}

/** Waits for the open recipe to be on disk, and keeps its drafts for when it is opened again. */
export async function closeRecipe() {
  await readyToLeave();
  const { disk, drafts, home } = get();
  if (disk) putAside.set(`${home}/${disk.input.name}`, drafts);
  stopRefreshing();
  put(closedRecipe);
}

export async function openRecipe(recipe: string) {
  await saved();
  const disk = await call<Pair>("recipe/read", { recipe });
  await closeRecipe();
  const home = get().workspace?.folder ?? "";
  const key = `${home}/${recipe}`;
  put({ home, disk, ...shown(textsOf(disk), disk), drafts: putAside.get(key) ?? noDrafts });
  putAside.delete(key);
  history.replaceState(null, "", `/#${encodeURIComponent(recipe)}`);
  void refresh();
}

let writing: Promise<void> = Promise.resolve();

/** Settles when every edit is on disk, and fails if one cannot be. */
export async function saved() {
  await writing;
  if (get().save.state !== "saved") throw new Error("The last edit is not saved yet. Settle that first.");
}

async function write() {
  const { disk, texts, home, save } = get();
  if (!disk || save.state === "conflict") return;
  const changed = parts.filter((part) => texts[part] !== disk[part].text);
  const files = changed.map((part) => ({ name: disk[part].name, text: texts[part], version: disk[part].version }));
  try {
    const pair = await call<Pair>("recipe/save", { recipe: disk.input.name, folder: home, files });
    if (get().texts !== texts) {
      // A later edit waits. A file that was not written keeps the version that this edit is based on.
      const written = Object.fromEntries(changed.map((part) => [part, pair[part]]));
      return put({ disk: { ...disk, ...written } });
    }
    put({ disk: pair, ...shown(textsOf(pair), pair), save: { state: "saved" } });
    void refresh();
  } catch (error) {
    const conflict = error instanceof Refusal && error.status === 409;
    put({ save: { state: conflict ? "conflict" : "failed", message: messageOf(error) } });
  }
}

export function saveNow() {
  if (get().save.state !== "conflict") put({ save: { state: "saving" } });
  writing = writing.then(write);
}

function become(texts: Texts, history: { past: Texts[]; future: Texts[] }) {
  put({ ...shown(texts, get().disk), ...history });
  saveNow();
}

/** Replaces whole texts, and writes them at once. */
export function replaceTexts(texts: Texts) {
  if (!same(texts, get().texts)) become(texts, { past: [...get().past.slice(-undoDepth), get().texts], future: [] });
}

/** Whether edits can be made in place: both texts are JSON. */
export const isEditable = (texts: Texts) => parts.every((part) => parseOutput(texts[part]));

/** Makes an edit, and writes it at once. */
export function edit(change: Edit) {
  const { texts } = get();
  if (isEditable(texts)) replaceTexts(change(texts));
  else notify("This recipe is not plain JSON, so it can be changed only in the JSON tab.", true);
}

export function undo() {
  const { past, future, texts, drafts, editorTab } = get();
  const previous = past.at(-1);
  if (editorTab === "Record" && drafts.record.length)
    put({ drafts: { ...drafts, record: drafts.record.slice(0, -1) } });
  else if (previous) become(previous, { past: past.slice(0, -1), future: [...future, texts] });
}

export function redo() {
  const { past, future, texts } = get();
  const next = future.at(-1);
  if (next) become(next, { past: [...past, texts], future: future.slice(0, -1) });
}

function takeFromDisk(disk: Pair) {
  const past = [...get().past, get().texts];
  put({ disk, ...shown(textsOf(disk), disk), past, future: [], save: { state: "saved" } });
  void refresh();
}

/** Ends a conflict. Either way, the version that gives way is one undo away. */
export async function settleConflict(keepMine: boolean) {
  const { disk: base, texts } = get();
  if (!base) return;
  const disk = await call<Pair>("recipe/read", { recipe: base.input.name });
  const mine = (part: Part) => (texts[part] === base[part].text ? disk[part].text : texts[part]);
  takeFromDisk(disk);
  if (keepMine) replaceTexts({ input: mine("input"), output: mine("output") });
}

/** Shows a change that another program has made. */
export async function followDisk() {
  const { disk: known, home, workspace } = get();
  if (!known || home !== workspace?.folder || get().save.state !== "saved") return;
  const disk = await call<Pair>("recipe/read", { recipe: known.input.name });
  if (get().disk !== known || get().save.state !== "saved" || same(textsOf(disk), textsOf(known))) return;
  takeFromDisk(disk);
  notify("The recipe changed on disk, and was read again.");
}
