import { FileWarning, KeyRound, MousePointerClick, Trash2 } from "lucide-react";
import { Button } from "../parts/Button";
import { useDrop } from "../parts/drag";
import { Empty } from "../parts/Empty";
import { remove } from "../recipe/edits";
import { placeAll } from "../recipe/steps";
import { addStaged } from "../state/pick";
import { edit } from "../state/recipe";
import { put, useStudio } from "../state/store";
import { Problems } from "./Problems";
import { StepList } from "./StepList";

export function StepsTab() {
  const input = useStudio((state) => state.input);
  const drop = useDrop((dragged) => "staged" in dragged && (() => addStaged({ field: "none" })));
  if (!input) {
    return (
      <Empty icon={FileWarning} title="This recipe does not parse">
        <Problems here={() => ""} />
        <Button onClick={() => put({ editorTab: "JSON" })}>Mend it as JSON</Button>
      </Empty>
    );
  }
  const reads = placeAll(input.steps).some(({ step }) => step.type === "extract");
  return (
    <div className="scroll steps" {...drop}>
      <Problems here={({ path }) => (/^steps\.\d/.test(path) ? null : path)} />
      {input.session?.bootstrap ? (
        <div className="card">
          <div className="card-head">
            <KeyRound size={15} className="step-icon" aria-hidden />
            <span className="grow">Log in first, by the session’s own steps</span>
            <Button
              icon={Trash2}
              label="Remove the login"
              onClick={() => edit(remove("input", ["session", "bootstrap"]))}
            />
          </div>
        </div>
      ) : null}
      <StepList steps={input.steps} list="steps" />
      {!reads && (
        <Empty icon={MousePointerClick} title="Pick your first value">
          <p>Click it in the document on the left. Studio writes the step, and a field for it.</p>
        </Empty>
      )}
    </div>
  );
}
