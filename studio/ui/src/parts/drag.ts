import { type DragEvent, useState } from "react";
import { type Dragged, get, put } from "../state/store";

/** Props that let an element be dragged. */
export const useDrag = (dragged: Dragged) => ({
  draggable: true,
  onDragStart(event: DragEvent) {
    event.stopPropagation();
    event.dataTransfer.setData("application/x-ocw", "");
    put({ dragged });
  },
  onDragEnd: () => put({ dragged: null }),
});

/** Props that let an element take what is dragged. take gives what a drop would do, or nothing to refuse it. */
export function useDrop(take: (dragged: Dragged) => (() => void) | false | undefined) {
  const [over, setOver] = useState(false);
  const action = () => {
    const { dragged } = get();
    return dragged && take(dragged);
  };
  return {
    "data-over": over || undefined,
    onDragOver(event: DragEvent) {
      if (!action()) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      const drop = action();
      setOver(false);
      if (!drop) return;
      event.preventDefault();
      event.stopPropagation();
      put({ dragged: null });
      drop();
    },
  };
}
