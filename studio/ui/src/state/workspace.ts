// Opening folders, and loading documents and pages into them.

import { call, upload } from "../api/client";
import type { Definitions, FolderDocument, Plan, Workspace } from "../api/types";
import { all, pathOf, set } from "../recipe/edits";
import { viewOf } from "../recipe/steps";
import { closeRecipe, edit, followDisk, openRecipe, readyToLeave, saveNow } from "./recipe";
import { get, notify, put } from "./store";

export async function readWorkspace() {
  const workspace = await call<Workspace>("workspace");
  if (JSON.stringify(workspace) !== JSON.stringify(get().workspace)) put({ workspace });
  return workspace;
}

/** Shows the open folder, with the named recipe or else its first. */
export async function enterWorkspace(wanted?: string) {
  const { recipes } = await readWorkspace();
  const recipe = recipes.find(({ file }) => file === wanted) ?? recipes[0];
  if (recipe) await openRecipe(recipe.file);
}

export async function start() {
  put({ definitions: await call<Definitions>("definitions") });
  const wanted = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", "/"); // the cookie has the token now
  await enterWorkspace(wanted);
}

/** Notices what other programs have done to the folder. */
export async function poll() {
  await readWorkspace();
  await followDisk();
}

/** Opens the recipe's folder again, after another page has left it, and writes what could not be written. */
export async function returnHome() {
  await call("folder/open", { path: get().home });
  await readWorkspace();
  saveNow();
}

export async function openFolder(path: string) {
  await readyToLeave();
  await call("folder/open", { path });
  await closeRecipe();
  await enterWorkspace();
}

export async function createRecipe(plan: Plan) {
  await readyToLeave();
  const { recipe } = await call<{ recipe: string }>("recipe/create", plan);
  await readWorkspace();
  await openRecipe(recipe);
}

/** Swaps the start of a recipe of the same kind, and otherwise makes a new one. */
export async function load(plan: Plan, label: string) {
  const { input } = get();
  const view = input && viewOf(input.steps, null);
  if (!input || !view || (view.step.type === "request") !== plan.document) {
    await createRecipe(plan);
    return notify(`Made a new recipe for ${label}.`);
  }
  put({ document: "" });
  edit(
    all(set("input", ["start"], [{ url: plan.url }]), set("input", [...pathOf(view.path), "as"], plan.as || undefined)),
  );
  notify(`The recipe ${input.id} now starts from ${label}.`);
}

export const loadDocument = ({ url, name }: FolderDocument) => load({ url, document: true }, name);

/** Copies files into the folder, and loads the first that can be read. */
export async function loadFiles(files: File[]) {
  const copied: FolderDocument[] = [];
  for (const file of files) {
    await upload<FolderDocument>(file).then(
      (document) => copied.push(document),
      (error) => notify(error.message, true),
    );
  }
  if (copied[0]) await loadDocument(copied[0]);
}

export async function loadUrl(url: string) {
  await load(await call<Plan>("probe", { url }), url);
}
