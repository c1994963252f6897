import { Plus, X } from "lucide-react";
import type { Transform } from "../api/types";
import { Button } from "../parts/Button";
import { Menu } from "../parts/Menu";
import { insert, remove, set } from "../recipe/edits";
import { show } from "../recipe/words";
import { draftRecord } from "../state/drafts";
import { useStudio } from "../state/store";
import { Form } from "./Form";

/** Why the last sample could not map a field, whether the record was rejected or the run failed. */
function useFailure(field: string): string | undefined {
  return useStudio(({ sample, sampleRow }) => {
    const rejected = sample?.rows[sampleRow]?.rejected;
    return rejected?.field === field ? rejected.reason : sample?.error?.split(`mapping failed: ${field}: `)[1];
  });
}

/** A field's transforms as a chain of blocks, each with the value that it gave in the sample. */
export function Transforms({ field, chain }: { field: string; chain: Transform[] }) {
  const definitions = useStudio((state) => state.definitions?.transforms) ?? [];
  const trace = useStudio(({ sample, sampleRow }) => sample?.rows[sampleRow]?.mapping?.[field]);
  const failure = useFailure(field);
  const path = ["mapping", field, "transform"];
  const failing = chain.findIndex(({ op }) => failure?.startsWith(`transform "${op}"`));
  const append = (op: string) =>
    draftRecord(chain.length ? insert("input", [...path, -1], { op }) : set("input", path, [{ op }]));
  return (
    <div className="chain">
      {trace && <small className="clip">read: {show(trace.from) || "nothing"}</small>}
      {chain.map((transform, i) => {
        const { keys = [], doc } = definitions.find(({ name }) => name === transform.op) ?? {};
        const traced = trace?.steps[i]?.op === transform.op ? trace.steps[i] : undefined;
        return (
          <div key={i} className={`block ${i === failing ? "failing" : ""}`}>
            <div className="row">
              <strong title={doc}>{transform.op}</strong>
              <small className="clip grow">{traced && `→ ${show(traced.value) || "nothing"}`}</small>
              <Button
                icon={X}
                label={`Remove ${transform.op}`}
                onClick={() => draftRecord(remove("input", chain.length > 1 ? [...path, i] : path))}
              />
            </div>
            {i === failing && <small className="problem">{failure}</small>}
            <Form
              keys={keys}
              values={transform}
              change={(key, value) => draftRecord(set("input", [...path, i, ...key], value))}
            />
          </div>
        );
      })}
      {failure && failing < 0 && <small className="problem">{failure}</small>}
      <Menu
        className="button quiet"
        items={definitions.map(({ name }) => ({ label: name, choose: () => append(name) }))}
      >
        <Plus size={14} /> transform
      </Menu>
    </div>
  );
}
