import { latestOnly, stream } from "../api/client";
import type { Input, Recording, Step } from "../api/types";
import { all, type Edit, insert, pathOf, set } from "../recipe/edits";
import { parseInput } from "../recipe/parse";
import { paginate } from "../recipe/reshape";
import { viewOf } from "../recipe/steps";
import { edit, isEditable } from "./recipe";
import { get, put } from "./store";

const nextRecording = latestOnly();

const update = (change: object) => put(({ recording }) => ({ recording: recording && { ...recording, ...change } }));

export async function startRecording() {
  const url = get().source?.url ?? get().input?.start?.[0]?.url ?? "";
  put({ recording: { url, state: "opening", steps: [], secrets: [] }, staged: null });
  try {
    await stream<Recording>("record", { url }, nextRecording(), (messages) => {
      if (messages.length) update({ ...messages.at(-1), state: "live" });
    });
  } finally {
    if (get().recording?.steps?.length) update({ state: "stopped" });
    else put({ recording: null });
  }
}

export const stopRecording = () => void nextRecording();

export function discardRecording() {
  stopRecording();
  put({ recording: null });
}

const settle = { type: "wait", state: "networkidle" };

/** Puts steps after the one whose page is shown, and waits for what the last of them loads. */
function continueWith(input: Input, selected: string | null, steps: Step[]): Edit {
  const view = viewOf(input.steps, selected);
  const at = [...pathOf(view?.list ?? "steps"), (view?.index ?? -1) + 1];
  return all(steps.length > 0 && insert("input", at, ...steps, settle));
}

/** Keeps what led to the first page, such as a search, and turns the pages from there. */
function turnPages(input: Input, steps: Step[], next?: string): Edit {
  const lead = steps.slice(
    0,
    steps.findIndex(({ selector }) => selector === next),
  );
  const wrap: Edit = (texts) => paginate(parseInput(texts.input) ?? input, { selector: next })(texts);
  return all(continueWith(input, null, lead), wrap);
}

/** Makes the recorded steps the session's login, the recipe's next steps, or its way to the next page. */
export function keepRecording(as: "login" | "steps" | "pages") {
  const { recording, input, selected, texts } = get();
  if (!recording?.steps || !input) return;
  const { url, steps, next } = recording;
  const login = { steps: [{ type: "goto", url }, ...steps, settle], keep: ["cookies", "localStorage"] };
  const edits = {
    login: set("input", ["session", "bootstrap"], login),
    steps: continueWith(input, selected, steps),
    pages: turnPages(input, steps, next),
  };
  edit(edits[as]);
  if (isEditable(texts)) put({ recording: null, selected: null, mayAct: true });
}
