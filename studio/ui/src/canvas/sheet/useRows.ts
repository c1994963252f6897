import { useEffect, useReducer, useRef } from "react";
import { call } from "../../api/client";
import type { SheetRow } from "../../api/types";
import { attempt } from "../../state/store";

/** The server gives a sheet's rows this many at a time. */
export const blockRows = 200;
const keptBlocks = 40;
// While the scrollbar is dragged, blocks that only fly past are not asked for.
const settleMs = 30;

/** Gives the rows from first to last, as they arrive. */
export function useRows(source: string, index: number, first: number, last: number) {
  const blocks = useRef(new Map<number, Map<number, SheetRow>>()).current;
  const [, redraw] = useReducer((n: number) => n + 1, 0);
  const [from, to] = [Math.floor(Math.max(0, first - 40) / blockRows), Math.floor((last + 40) / blockRows)];
  useEffect(() => {
    const fetchBlock = async (block: number) => {
      const rows = new Map<number, SheetRow>();
      blocks.set(block, rows);
      for (const row of await call<SheetRow[]>("source/rows", { source, index, block })) rows.set(row.index, row);
      for (const old of [...blocks.keys()].slice(0, -keptBlocks)) blocks.delete(old);
      redraw();
    };
    const fetchAll = () => {
      for (let block = from; block <= to; block++) if (!blocks.has(block)) void attempt(fetchBlock(block));
    };
    const timer = setTimeout(fetchAll, blocks.size ? settleMs : 0);
    return () => clearTimeout(timer);
  }, [blocks, source, index, from, to]);
  return (row: number) => blocks.get(Math.floor(row / blockRows))?.get(row);
}
