import { latestOnly, stream } from "../api/client";
import type { Recording } from "../api/types";
import { all, insert, pathOf, set } from "../recipe/edits";
import { paginate } from "../recipe/reshape";
import { viewOf } from "../recipe/steps";
import { edit } from "./recipe";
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

/** Makes the recorded steps the session's login, the recipe's next steps, or its way to the next page. */
export function keepRecording(as: "login" | "steps" | "pages") {
  const { recording, input, selected } = get();
  if (!recording?.steps || !input) return;
  const view = viewOf(input.steps, selected);
  const settle = { type: "wait", state: "networkidle" };
  const login = [{ type: "goto", url: recording.url }, ...recording.steps, settle];
  const edits = {
    login: () => set("input", ["session", "bootstrap"], { steps: login, keep: ["cookies", "localStorage"] }),
    steps: () =>
      insert("input", [...pathOf(view?.list ?? "steps"), (view?.index ?? -1) + 1], ...(recording.steps ?? [])),
    pages: () => paginate(input, { selector: recording.next }),
  };
  edit(all(edits[as]()));
  put({ recording: null, selected: null, mayAct: true });
}
