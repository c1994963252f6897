import { CircleHelp } from "lucide-react";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Empty";
import { explain } from "../recipe/why";
import { isMissing } from "../recipe/words";
import { selectStep } from "../state/refresh";
import { put, useStudio } from "../state/store";

function showStep(path: string) {
  put({ editorTab: "Steps" });
  selectStep(path);
}

export function Why() {
  const input = useStudio((state) => state.input);
  const output = useStudio((state) => state.output);
  const field = useStudio((state) => state.whyField);
  const index = useStudio((state) => state.sampleRow);
  const row = useStudio((state) => state.sample?.rows[state.sampleRow]);
  if (!input || !output || !field || !row || !(row.rejected || isMissing(row.data[field]))) {
    return (
      <Empty icon={CircleHelp} title="Nothing to explain">
        <p>Click a missing or rejected value in Records to learn why.</p>
      </Empty>
    );
  }
  const { sentence, policy, near, path } = explain(input, output, row, field);
  return (
    <div className="scroll why">
      <small>
        Record {index + 1}, from {row.url.startsWith("file:") ? row.url.split("/").at(-1) : row.url}
      </small>
      <p>{sentence}</p>
      <p className="muted">{policy}</p>
      {near.length > 0 && (
        <p className="row">
          The item does have:
          {near.map((selector) => (
            <code key={selector}>{selector}</code>
          ))}
        </p>
      )}
      {path && <Button onClick={() => showStep(path)}>Show the step</Button>}
    </div>
  );
}
