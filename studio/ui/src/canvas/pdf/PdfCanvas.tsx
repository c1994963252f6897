import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import { call } from "../../api/client";
import type { Heading, Page, Source } from "../../api/types";
import { useCall } from "../../api/useCall";
import { Virtual } from "../../parts/Virtual";
import { attempt, put, useStudio } from "../../state/store";
import { useWidth } from "../useWidth";
import { PdfPage } from "./PdfPage";
import { usePdf } from "./Picture";

const margin = 20;
const widest = 1000;

function Outline({ headings }: { headings: Heading[] }) {
  const row = (index: number) => {
    const { text, level, page, box } = headings[index] as Heading;
    return (
      <button
        type="button"
        className="clip"
        style={{ paddingLeft: level * 10 }}
        onClick={() => put({ focus: { page, box } })}
      >
        {text}
      </button>
    );
  };
  return (
    <nav className="outline" aria-label="Outline">
      {headings.length ? <Virtual count={headings.length} height={26} row={row} /> : <p>No headings were found.</p>}
    </nav>
  );
}

/** Lays the pages out anew when their size changes, and keeps the same place in view. */
function usePitch(pages: Virtualizer<HTMLDivElement, Element>, pitch: number) {
  const shown = useRef({ pitch, place: 0 }); // a place, in pages, that is yet to be scrolled to
  useEffect(() => {
    const place = shown.current.place || (pages.scrollOffset ?? 0) / shown.current.pitch;
    shown.current = { pitch, place };
    pages.measure();
    if (!place) return;
    const frame = requestAnimationFrame(() => {
      shown.current.place = 0;
      pages.scrollToOffset(place * pitch);
    });
    return () => cancelAnimationFrame(frame);
  }, [pages, pitch]);
}

export function PdfCanvas({ source, zoom }: { source: Source; zoom: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const width = Math.round(Math.max(200, Math.min(widest, useWidth(scroller) - 2 * margin)) * zoom);
  const pdf = usePdf(source);
  const focus = useStudio((state) => state.focus);
  const outlined = useStudio((state) => state.layers.includes("outline"));
  const { data: headings } = useCall<Heading[]>("source/outline", outlined ? { source: source.key } : null);
  const { data: first } = useCall<Page>("source/page", { source: source.key, index: 1 });
  const usualHeight = width * (first ? first.height / first.width : 1.3);
  const pages = useVirtualizer({
    count: source.pages ?? 0,
    getScrollElement: () => scroller.current,
    estimateSize: () => usualHeight + margin,
    overscan: 1,
    paddingStart: margin,
  });
  usePitch(pages, usualHeight + margin);
  useEffect(() => {
    const number = focus?.page;
    if (!number || !first) return;
    const reveal = ({ height }: Page) => {
      const { start = 0, size = 0 } = pages.measurementsCache[number - 1] ?? {};
      const down = focus.box ? 1 - (focus.box[1] + focus.box[3]) / height : 0;
      pages.scrollToOffset(start + down * (size - margin) - 90);
    };
    void attempt(call<Page>("source/page", { source: source.key, index: number }).then(reveal));
  }, [pages, focus, first, source.key]);
  const middle = pages.getVirtualItemForOffset((pages.scrollOffset ?? 0) + (pages.scrollRect?.height ?? 0) / 2);
  return (
    <>
      {headings && <Outline headings={headings} />}
      <div className="scroll desk" ref={scroller} data-source={source.key}>
        <div className="pages" style={{ height: pages.getTotalSize(), width: width + 2 * margin }}>
          {pages.getVirtualItems().map(({ index, start }) => (
            <div key={index} data-index={index} ref={pages.measureElement} style={{ top: start }}>
              <PdfPage {...{ pdf, width, usualHeight, headings }} source={source.key} number={index + 1} />
            </div>
          ))}
        </div>
      </div>
      <span className="page-number">
        Page {(middle?.index ?? 0) + 1} of {source.pages}
      </span>
    </>
  );
}
