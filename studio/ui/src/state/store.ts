import { create } from "zustand";
import { messageOf } from "../api/client";
import type * as api from "../api/types";
import type { Edit, Part, Texts } from "../recipe/edits";

/** What the Record and JSON tabs hold until their own Save. */
export interface Drafts {
  record: Edit[]; // replayed over the files, so that a pick made meanwhile is kept
  json: Partial<Record<Part, { text: string; base: string }>>;
}

export interface TablePick {
  keys: object; // that say where to look: sheet, slide, shapes
  header: string[];
  headerRows: number;
  until?: string;
  dropped: string[]; // the names of columns
  fillDown: string[];
  includeHidden: boolean;
}

/** A pick that has not been added yet. */
export interface Staged {
  offers: api.Offer[];
  chosen: number;
  node?: number;
  table?: TablePick & { columns: { header: string; name: string; guess: api.Guess }[] };
}

export interface Sample {
  running: boolean;
  rows: (api.SampleRow & { data: api.JsonObject })[];
  trace: string[];
  report?: api.Report;
  error?: string;
}

export type Dragged = { step: string } | { id: string } | { staged: true };
export type Layer = "cells" | "columns" | "running" | "outline" | "tables";
export type PickMode = "value" | "header" | "until" | "next";

export const noDrafts: Drafts = { record: [], json: {} };

/** All that belongs to one open recipe. */
export const closedRecipe = {
  home: "", // its folder, which another page may since have left
  disk: null as api.Pair | null,
  texts: { input: "", output: "" } as Texts,
  input: null as api.Input | null,
  output: null as api.Output | null,
  save: { state: "saved" } as { state: "saved" | "saving" | "conflict" | "failed"; message?: string },
  past: [] as Texts[],
  future: [] as Texts[],
  drafts: noDrafts,
  selected: null as string | null, // the path of a step
  hovered: null as string | null,

  documents: [] as api.FolderDocument[],
  document: "",
  source: null as api.Source | null,
  sourceError: "",
  loadingSource: false,
  mayAct: false, // the user has agreed to snapshots that click and post
  waitsToAct: false,
  marks: {} as Record<string, api.Reading>,
  focus: null as api.Origin | null, // a place to bring into view

  mode: "value" as PickMode,
  picking: false,
  staged: null as Staged | null,
  mending: null as { field: string; wasMissing: boolean } | null,

  sample: null as Sample | null,
  sampleRow: 0,
  whyField: null as string | null,
  preview: null as api.PreviewRow[] | null,
  previewing: false,
  recording: null as (api.Recording & { url: string; state: "opening" | "live" | "stopped" }) | null,
};

const initial = {
  ...closedRecipe,
  workspace: null as api.Workspace | null,
  definitions: null as api.Definitions | null,
  connected: true,
  editorTab: "Steps" as "Steps" | "Record" | "JSON",
  resultsTab: "Records" as "Records" | "Folder" | "Trace" | "Why?",
  layers: [] as Layer[],
  dialog: null as "new" | "url" | "folder" | "keys" | null,
  dragged: null as Dragged | null,
  notices: [] as { id: number; text: string; problem: boolean }[],
};

export const useStudio = create(() => initial);
export const get = useStudio.getState;
export const put = useStudio.setState;

let lastNotice = 0;

export const dismiss = (id: number) => put(({ notices }) => ({ notices: notices.filter((other) => other.id !== id) }));

export function notify(text: string, problem = false) {
  const id = ++lastNotice;
  put(({ notices }) => ({ notices: [...notices.filter((other) => other.problem).slice(-2), { id, text, problem }] }));
  setTimeout(() => dismiss(id), problem ? 15_000 : 4000);
}

/** Does what the user asked for, and tells them if it fails. */
export const attempt = (work: Promise<unknown>): Promise<unknown> =>
  work.catch((error) => error?.name === "AbortError" || notify(messageOf(error), true));
