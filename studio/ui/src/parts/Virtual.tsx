import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  count: number;
  height: number; // of each row
  row: (index: number) => ReactNode;
  header?: ReactNode;
  reveal?: number;
  className?: string;
}

/** A list that draws only the rows in view. */
export function Virtual({ count, height, row, header, reveal = -1, className = "" }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 10,
  });
  useEffect(() => {
    if (reveal >= 0) list.scrollToIndex(reveal);
  }, [list, reveal]);
  const items = list.getVirtualItems();
  return (
    <div className={`scroll ${className}`} ref={scroller}>
      {header}
      <div className="virtual" style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => (
          <div key={index} style={{ height }}>
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
