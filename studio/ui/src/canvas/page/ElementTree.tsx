import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { Button } from "../../parts/Button";
import { tintOf } from "../../parts/Pill";
import { Virtual } from "../../parts/Virtual";
import { useStudio } from "../../state/store";
import { useMarks } from "../marks";
import { numberOf, pickInFrame } from "./frame";

interface Line {
  element: Element;
  depth: number;
}

function linesOf(parent: Element, closed: Set<Element>, depth = 0): Line[] {
  return [...parent.children].flatMap((element) => [
    ...(element.hasAttribute("data-ocw") ? [{ element, depth }] : []),
    ...(closed.has(element) ? [] : linesOf(element, closed, depth + 1)),
  ]);
}

const ownAttributes = (element: Element) =>
  [...element.attributes].filter(({ name }) => !name.startsWith("data-ocw") && !["style", "form"].includes(name));

export function ElementTree({ page }: { page: Document }) {
  const [closed, setClosed] = useState(new Set<Element>());
  const lines = useMemo(() => linesOf(page.body, closed), [page, closed]);
  const marks = useMarks();
  const staged = useStudio((state) => state.staged?.node);
  const toggle = (element: Element) => {
    const next = new Set(closed);
    if (!next.delete(element)) next.add(element);
    setClosed(next);
  };
  const row = (index: number) => {
    const { element, depth } = lines[index] as Line;
    const mark = marks.findLast(({ nodes }) => nodes.includes(numberOf(element)));
    const [holds, shut] = [element.childElementCount > 0, closed.has(element)];
    return (
      <div className="tree-line" style={{ paddingLeft: depth * 10 + (holds ? 2 : 24) }}>
        {holds && (
          <Button
            icon={shut ? ChevronRight : ChevronDown}
            label={shut ? "Expand" : "Collapse"}
            onClick={() => toggle(element)}
          />
        )}
        <button
          type="button"
          className={`tree-value ${mark ? `mark ${mark.look}` : ""} ${element.closest("[data-ocw-hidden]") ? "hidden" : ""}`}
          style={mark && tintOf(mark.id)}
          onClick={() => {
            element.scrollIntoView({ block: "nearest" });
            void pickInFrame(element);
          }}
        >
          <span className="key">{element.localName}</span>
          {ownAttributes(element).map(({ name, value }) => (
            <small key={name}> {`${name}="${value.slice(0, 40)}"`}</small>
          ))}{" "}
          {!holds && element.textContent.slice(0, 60)}
        </button>
      </div>
    );
  };
  const reveal = lines.findIndex(({ element }) => numberOf(element) === staged);
  return <Virtual className="tree" count={lines.length} height={24} row={row} reveal={reveal} />;
}
