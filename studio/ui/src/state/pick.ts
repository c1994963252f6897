// Staging what the user points at, and adding it to the recipe.

import { call, latestOnly } from "../api/client";
import type { Offer, Origin, Step } from "../api/types";
import { type Addition, addEmit, addFields, addOffer, addRows, loopsOf, mendField, type Target } from "../recipe/add";
import { all } from "../recipe/edits";
import { judge } from "../recipe/odd";
import { parseOutput } from "../recipe/parse";
import { paginateBy } from "../recipe/reshape";
import { draftRecord } from "./drafts";
import { edit } from "./recipe";
import { get, notify, put, type Staged } from "./store";

const nextPick = latestOnly();

/** Steps put together in the page, to be read by the engine. */
export interface Proposal {
  chain: Step[];
  name: string;
  sentence: string;
}

export const tryProposal = (proposal: Proposal, signal: AbortSignal) =>
  call<Offer>("try", { source: get().source?.key, ...proposal }, signal);

export function unstage() {
  nextPick();
  put({ staged: null, picking: false, mode: get().mode === "until" ? "header" : get().mode });
}

/** Stages what find gives, unless another pick has begun since. */
export async function stage(find: (signal: AbortSignal) => Promise<Omit<Staged, "chosen">>) {
  const signal = nextPick();
  put({ picking: true });
  try {
    const staged = await find(signal);
    if (!staged.offers.length) throw new Error("Nothing can be read there. Click on some text, or drag over it.");
    put({ staged: { ...staged, chosen: 0 } });
  } finally {
    if (!signal.aborted) put({ picking: false });
  }
}

/** The documents in which the field being mended has a sound value, which the mend must keep. */
function soundValues() {
  const { mending, preview, source } = get();
  if (!mending || !preview) return [];
  const flag = judge(preview, mending.field);
  const sound = preview.filter((row) => row.name !== source?.name && row.origins?.[mending.field] && !flag(row));
  return sound.map((row) => ({ document: row.name, place: row.origins?.[mending.field] }));
}

async function offersAt(request: object, signal: AbortSignal): Promise<Offer[]> {
  const offers = await call<Offer[]>("pick", { source: get().source?.key, also: soundValues(), ...request }, signal);
  // A further source of a field shares its transforms, so it can bring none of its own.
  return get().mending ? offers.filter((offer) => offer.fitsAll || !offer.transform) : offers;
}

const tryAll = async (proposals: Proposal[], signal: AbortSignal) =>
  (await Promise.all(proposals.map((proposal) => tryProposal(proposal, signal)))).filter((offer) => !offer.error);

/** Picks a place in a PDF, a sheet or a deck, or a text anywhere. More ways to read it may be proposed. */
export const pickPlace = (place: Origin, more: Proposal[] = []) =>
  stage(async (signal) => {
    const [ties, tried] = await Promise.all([offersAt({ place }, signal), tryAll(more, signal)]);
    return { offers: [...ties, ...tried] };
  });

export const pickProposals = (proposals: Proposal[]) =>
  stage(async (signal) => ({ offers: await tryAll(proposals, signal) }));

/** Picks an element of a snapshot. With the one staged before, it may make a list. */
export function pickElement(element: { node?: number; selector?: string; text?: string }, text = "") {
  const { input, staged, mode } = get();
  const loops = input && mode !== "next" ? loopsOf(input) : [];
  const lists = loops.flatMap(({ items }) => (items.kind === "css" && items.take === "html" ? [items.selector] : []));
  const request = { element: { ...element, like: staged?.node, lists }, place: { text } };
  return stage(async (signal) => ({ offers: await offersAt(request, signal), node: element.node }));
}

export async function pickText(text: string) {
  const { source } = get();
  await (source?.kind === "html" ? pickElement({ text }, text) : pickPlace({ text }));
  put({ focus: chosenOffer(get().staged)?.origins[0] ?? { text } });
}

export const chosenOffer = (staged: Staged | null) => staged?.offers[staged.chosen];

function target(): Target | null {
  const { input, selected, texts, drafts } = get();
  const output = parseOutput(all(...drafts.record)(texts).output) ?? get().output;
  return input && output && { input, output, selected };
}

/** How a staged pick is to be added. */
export interface Choices {
  name?: string;
  type?: string;
  field: "none" | "draft" | "saved";
  perRow?: boolean;
}

function additionOf(into: Target, staged: Staged, offer: Offer, choices: Choices): Addition {
  const table = staged.table && offer.chain[0];
  const columns = staged.table?.columns.filter(({ header }) => !staged.table?.dropped.includes(header)) ?? [];
  if (table && (choices.perRow ?? true)) return addRows(into, table, columns);
  const guess = choices.type && choices.type !== offer.guess.type ? { type: choices.type, reason: "" } : offer.guess;
  return addOffer(into, { ...offer, guess, member: table ? ".rows" : offer.member }, choices.name ?? offer.name);
}

export function addStaged(choices: Choices) {
  const { staged, mending } = get();
  const [into, offer] = [target(), chosenOffer(staged)];
  if (!into || !staged || !offer) return;
  put({ staged: null, mode: "value", mending: null });
  if (mending && !staged.table) return edit(mendField(into, mending.field, offer, mending.wasMissing));
  const { steps, fields, emitting } = additionOf(into, staged, offer, choices);
  // A draft that frees a field's name is replayed later, and would take a new field of that name with it.
  const freesName = Object.keys(get().output?.fields ?? {}).some((name) => !(name in into.output.fields));
  const [withFields, asDraft] = [choices.field !== "none", choices.field === "draft" || freesName];
  const adding = addFields(into.output, fields);
  edit(all(steps, withFields && !asDraft && adding, choices.field === "saved" && !emitting && addEmit));
  if (!withFields || !asDraft) return;
  draftRecord(adding);
  put({ editorTab: "Record" });
}

export function addStagedAsNextPage() {
  const [{ input }, offer] = [get(), chosenOffer(get().staged)];
  if (!input || !offer) return;
  edit(paginateBy(input, offer));
  put({ staged: null, mode: "value", selected: null });
  notify("The steps now run on every page.");
}
