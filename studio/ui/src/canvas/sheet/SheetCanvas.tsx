import { EyeOff } from "lucide-react";
import { useEffect, useState } from "react";
import type { Source } from "../../api/types";
import { useStudio } from "../../state/store";
import { SheetGrid } from "./SheetGrid";

export function SheetCanvas({ source }: { source: Source }) {
  const sheets = source.sheets ?? [];
  const [name, setName] = useState((sheets.find(({ hidden }) => !hidden) ?? sheets[0])?.name);
  const focus = useStudio((state) => state.focus);
  useEffect(() => void (focus?.sheet && setName(focus.sheet)), [focus]);
  const index = sheets.findIndex((sheet) => sheet.name === name);
  return (
    <div className="panel">
      {name !== undefined && index >= 0 && <SheetGrid key={name} source={source.key} index={index} name={name} />}
      <div className="sheet-tabs" role="tablist" aria-label="Sheets">
        {sheets.map((sheet) => (
          <button
            type="button"
            role="tab"
            key={sheet.name}
            aria-selected={sheet.name === name}
            onClick={() => setName(sheet.name)}
          >
            {sheet.hidden && <EyeOff size={12} aria-label="hidden" />} {sheet.name}
          </button>
        ))}
      </div>
    </div>
  );
}
