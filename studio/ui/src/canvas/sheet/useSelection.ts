import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { type Cell, parseRange, spanning } from "./cells";

interface Actions {
  pick: (anchor: Cell, end: Cell) => void;
  pointAt: (cell: Cell | undefined) => void;
  reveal: (cell: Cell) => void;
}

const moves: Record<string, Cell> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const corner: Cell = [0, 0];

function cellUnder({ target }: PointerEvent): Cell | undefined {
  const range = parseRange((target as HTMLElement).dataset.cell ?? "");
  return range ? [range[0], range[1]] : undefined;
}

/** Selects cells by clicking, dragging or the arrow keys. Shift extends the selection. */
export function useSelection({ pick, pointAt, reveal }: Actions) {
  const [chosen, choose] = useState<{ anchor: Cell; end: Cell; pressed?: boolean } | null>(null);
  const handlers = {
    onKeyDown(event: KeyboardEvent) {
      const { anchor = corner, end = corner } = chosen ?? {};
      const move = moves[event.key];
      if (event.key === "Enter") pick(anchor, end);
      if (!move) return;
      event.preventDefault();
      const to: Cell = [Math.max(0, end[0] + move[0]), Math.max(0, end[1] + move[1])];
      choose({ anchor: event.shiftKey ? anchor : to, end: to });
      reveal(to);
    },
    onPointerDown(event: PointerEvent) {
      const end = cellUnder(event);
      if (end) choose({ anchor: event.shiftKey && chosen ? chosen.anchor : end, end, pressed: true });
    },
    onPointerOver(event: PointerEvent) {
      const end = cellUnder(event);
      if (end && chosen?.pressed && event.buttons) choose({ ...chosen, end });
      pointAt(end);
    },
    onPointerUp() {
      if (!chosen?.pressed) return;
      choose({ ...chosen, pressed: false });
      pick(chosen.anchor, chosen.end);
    },
  };
  return { selection: chosen && spanning(chosen.anchor, chosen.end), handlers };
}
