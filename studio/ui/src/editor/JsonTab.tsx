import { TriangleAlert } from "lucide-react";
import { useMemo, useState } from "react";
import { Segments } from "../parts/Segments";
import type { Part } from "../recipe/edits";
import { discardJson, draftJson, saveJson } from "../state/drafts";
import { useStudio } from "../state/store";
import { CodeEditor } from "./CodeEditor";
import { Problems } from "./Problems";
import { SaveBar } from "./SaveBar";

export default function JsonTab() {
  const [part, setPart] = useState<Part>("input");
  const disk = useStudio((state) => state.disk);
  const text = useStudio((state) => state.texts[part]);
  const drafts = useStudio((state) => state.drafts.json);
  const outdated = useStudio(({ drafts: { json }, texts }) =>
    (["input", "output"] as const).some((either) => json[either] && json[either].base !== texts[either]),
  );
  const [draft, name = ""] = [drafts[part], disk?.[part].name];
  const problems = useMemo(() => disk?.problems.filter(({ source }) => source === name) ?? [], [disk, name]);
  return (
    <>
      {outdated && (
        <div className="banner warning">
          <TriangleAlert size={15} /> The recipe has changed since this draft began. Saving replaces that change.
        </div>
      )}
      <CodeEditor
        key={part}
        name={name}
        text={draft?.text ?? text}
        problems={problems}
        change={(typed) => draftJson(part, typed)}
      />
      <div className="json-problems">
        <Problems here={({ path }) => path} />
      </div>
      <SaveBar dirty={Boolean(drafts.input ?? drafts.output)} save={saveJson} discard={discardJson}>
        <Segments<Part>
          options={[
            ["input", "Input"],
            ["output", "Output"],
          ]}
          current={part}
          choose={setPart}
        />
        <small className="clip">{name}</small>
      </SaveBar>
    </>
  );
}
