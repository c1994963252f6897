// Picking a table: its header row, the row after it, and its columns.

import { call } from "../api/client";
import type { Guess, JsonObject, Step } from "../api/types";
import { camel, escapePattern, namer } from "../recipe/names";
import { stage, tryProposal } from "./pick";
import { get, put, type TablePick } from "./store";

// Two cells tell a header from a title that starts with the same word.
const startingWith = (cells: string[]) => `^${cells.map(escapePattern).join("\\s+")}`;

function stepOf(pick: TablePick): Step {
  return {
    type: "extract",
    kind: "table",
    selector: startingWith(pick.header.slice(0, 2)),
    ...pick.keys,
    ...(pick.headerRows > 1 && { headerRows: pick.headerRows }),
    ...(pick.until && { until: pick.until }),
    ...(pick.includeHidden && { includeHidden: true }),
  };
}

async function readTable(pick: TablePick, signal: AbortSignal) {
  const proposal = { name: "table", sentence: `The table headed “${pick.header.slice(0, 3).join(" · ")}”` };
  const bare = await tryProposal({ ...proposal, chain: [stepOf(pick)] }, signal);
  if (bare.error || !bare.count) throw new Error(`No table starts at that row. ${bare.error ?? ""}`);
  const { header, rows } = bare.value as { header: string[]; rows: JsonObject[] };
  const unique = namer([]);
  const named = (rows[0] ? Object.keys(rows[0]) : header).map((text) => ({
    header: text,
    name: unique(camel(text, "column")),
  }));
  const asked = named.map(({ header, name }) => ({ name, values: rows.map((row) => row[header] ?? null) }));
  const kept = named.filter(({ header }) => !pick.dropped.includes(header));
  const filled = kept.filter(({ header }) => pick.fillDown.includes(header)).map(({ name }) => name);
  const step = {
    ...stepOf(pick),
    columns: Object.fromEntries(kept.map(({ header, name }) => [name, `^${escapePattern(header)}$`])),
    ...(filled.length > 0 && { fillDown: filled }),
  };
  const [offer, guesses] = await Promise.all([
    tryProposal({ ...proposal, chain: [step] }, signal),
    call<Guess[]>("guess", asked, signal),
  ]);
  const columns = named.map((column, i) => ({ ...column, guess: guesses[i] as Guess }));
  return { offers: [offer], table: { ...pick, columns } };
}

export async function changeTable(change: Partial<TablePick>) {
  const table = get().staged?.table;
  if (table) await stage((signal) => readTable({ ...table, ...change }, signal));
}

/** Takes a clicked row as the header, or as the first row after the table, as the mode says. */
export async function pickTableRow(cells: string[], keys: object = {}) {
  const texts = cells.filter((text) => text.trim());
  if (get().mode === "until" && get().staged?.table) {
    return changeTable({ until: texts.length ? startingWith(texts.slice(0, 1)) : "^$" });
  }
  if (!texts.length) throw new Error("That row is empty. Click the row that names the columns.");
  const pick = { keys, header: texts, headerRows: 1, dropped: [], fillDown: [], includeHidden: false };
  await stage((signal) => readTable(pick, signal));
  put({ mode: "until" });
}

export const inTableMode = () => ["header", "until"].includes(get().mode);
