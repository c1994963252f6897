import { ListTree } from "lucide-react";
import { Empty } from "../parts/Empty";
import { Virtual } from "../parts/Virtual";
import { useStudio } from "../state/store";

export function Trace() {
  const sample = useStudio((state) => state.sample);
  const lines = sample?.trace ?? [];
  if (!lines.length) {
    return (
      <Empty icon={ListTree} title="No trace yet">
        <p>Run a sample to see each step as it happens.</p>
      </Empty>
    );
  }
  const reveal = sample?.running ? lines.length - 1 : -1;
  return (
    <Virtual className="lines" count={lines.length} height={22} reveal={reveal} row={(i) => <code>{lines[i]}</code>} />
  );
}
