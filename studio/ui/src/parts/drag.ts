import { type DragEvent, useState } from "react";
import { type Dragged, get, put } from "../state/store";

const ownType = "application/x-ocw";

/** Props that let an element be dragged. */
export const useDrag = (dragged: Dragged) => ({
  draggable: true,
  onDragStart(event: DragEvent) {
    event.stopPropagation();
    event.dataTransfer.setData(ownType, "");
    put({ dragged });
  },
  onDragEnd: () => put({ dragged: null }),
});

/** Props that let an element take what is dragged. take gives what a drop would do, or nothing to refuse it. */
export function useDrop(take: (dragged: Dragged) => (() => void) | false | undefined) {
  const [over, setOver] = useState(false);
  const action = ({ dataTransfer }: DragEvent) => {
    const { dragged } = get();
    return dragged && dataTransfer.types.includes(ownType) && take(dragged);
  };
  return {
    "data-over": over || undefined,
    onDragOver(event: DragEvent) {
      if (!action(event)) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      const drop = action(event);
      setOver(false);
      if (!drop) return;
      event.preventDefault();
      event.stopPropagation();
      put({ dragged: null });
      drop();
    },
  };
}
