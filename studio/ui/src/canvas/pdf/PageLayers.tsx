import type { Box, Heading, Layers, Page } from "../../api/types";
import { useCall } from "../../api/useCall";
import { type Layer, useStudio } from "../../state/store";
import { padded, union } from "../boxes";
import { Rect } from "../Overlay";

interface Props {
  source: string;
  number: number;
  page: Page;
  flip: (box: Box) => Box;
  headings?: Heading[];
}

/** What the analysis saw on a page. */
export function PageLayers({ source, number, page, flip, headings = [] }: Props) {
  const shown = useStudio((state) => state.layers);
  const analysed = shown.some((layer) => layer !== "cells" && layer !== "outline");
  const { data } = useCall<Layers>("source/layers", analysed ? { source, index: number } : null);
  const boxes: Record<Layer, () => Box[] | undefined> = {
    cells: () =>
      page.rows.flatMap((row) => [...row.map(({ box }) => padded(box, 1)), underline(row.map(({ box }) => box))]),
    columns: () => data?.columns.map((box) => padded(box, 5)),
    running: () => data?.running.map((box) => padded(box, 2)),
    outline: () => headings.filter((heading) => heading.page === number).map(({ box }) => padded(box, 2)),
    tables: () => data?.tables.flatMap((table) => [padded(table.box, 3), ...table.cells.map(({ box }) => box)]),
  };
  return shown.map((layer) => (
    <g key={layer} className={`layer ${layer}`}>
      {boxes[layer]()?.map((box, i) => (
        <Rect key={i} box={flip(box)} />
      ))}
    </g>
  ));
}

/** A line that joins the cells of a row. */
function underline(cells: Box[]): Box {
  const [x, y, width] = union(cells);
  return [x, y - 1, width, 0.1];
}
