import { useEffect, useState } from "react";
import type { Offer, Source } from "../../api/types";
import { useCall } from "../../api/useCall";
import type { View } from "../ContentBar";
import { hover, labelOf, useMarks } from "../marks";
import { drawMarks, numberOf, preparePicker } from "./frame";
import { Inspect } from "./Inspect";

/** The selector that a click would give, once the pointer has rested. */
function useCandidate(source: Source, node: number | null) {
  const [rested, setRested] = useState<number | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setRested(node), 120);
    return () => clearTimeout(timer);
  }, [node]);
  const asking = rested !== null && rested === node && source.format === "html";
  const { data } = useCall<Offer[]>("pick", asking ? { source: source.key, element: { node } } : null);
  return data?.[0]?.chain[0]?.selector;
}

export function PageCanvas({ source, view }: { source: Source; view: View }) {
  const [page, setPage] = useState<Document | null>(null);
  const [aimed, setAimed] = useState<number | null>(null);
  const marks = useMarks();
  const candidate = useCandidate(source, aimed);
  const marked = marks.findLast(({ id, nodes }) => id && aimed !== null && nodes.includes(aimed));
  useEffect(() => void (page && drawMarks(page, marks)), [page, marks]);
  useEffect(() => void page?.documentElement.toggleAttribute("data-ocw-reveal", view.hidden), [page, view.hidden]);
  useEffect(() => void (aimed !== null && hover(marked)), [aimed, marked]);
  return (
    <>
      <iframe
        title="Snapshot"
        className="snapshot"
        sandbox="allow-same-origin"
        src={`/sources/${source.key}/snapshot`}
        data-ready={page !== null}
        onLoad={({ currentTarget: { contentDocument } }) => {
          if (!contentDocument?.body) return;
          preparePicker(contentDocument, source.format !== "html", (element) => {
            setAimed(element && numberOf(element));
            if (!element) hover(undefined);
          });
          setPage(contentDocument);
        }}
      />
      {(candidate || marked) && (
        <code className="candidate clip">
          {marked && <b>{labelOf(marked)} </b>}
          {candidate}
        </code>
      )}
      {view.inspect && page && <Inspect source={source} page={page} />}
    </>
  );
}
