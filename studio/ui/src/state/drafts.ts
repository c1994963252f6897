import { all, type Edit, type Part } from "../recipe/edits";
import { edit, isEditable, replaceTexts } from "./recipe";
import { get, notify, put } from "./store";

export function draftRecord(change: Edit) {
  if (isEditable(get().texts)) put(({ drafts }) => ({ drafts: { ...drafts, record: [...drafts.record, change] } }));
  else notify("This recipe is not plain JSON, so it can be changed only in the JSON tab.", true);
}

export const discardRecord = () => put(({ drafts }) => ({ drafts: { ...drafts, record: [] } }));

export function saveRecord() {
  if (!isEditable(get().texts)) return;
  edit(all(...get().drafts.record));
  discardRecord();
}

export function draftJson(part: Part, text: string) {
  const { drafts, texts } = get();
  const draft = text === texts[part] ? undefined : { text, base: drafts.json[part]?.base ?? texts[part] };
  put({ drafts: { ...drafts, json: { ...drafts.json, [part]: draft } } });
}

export const discardJson = () => put(({ drafts }) => ({ drafts: { ...drafts, json: {} } }));

export function saveJson() {
  const { drafts, texts } = get();
  replaceTexts({ input: drafts.json.input?.text ?? texts.input, output: drafts.json.output?.text ?? texts.output });
  discardJson();
}
