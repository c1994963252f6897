import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";

interface Props {
  name: string;
  stacked?: boolean;
  share: number; // of the first pane, in per cent, until the user moves the divider
  forced?: number;
  children: [ReactNode, ReactNode];
}

export function Split({ name, stacked, share: initial, forced, children }: Props) {
  const [share, setShare] = useState(initial);
  const move = (to: number) => setShare(Math.min(85, Math.max(15, to)));
  const drag = (event: PointerEvent<HTMLElement>) => {
    const whole = event.currentTarget.parentElement?.getBoundingClientRect();
    if (!whole || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    move(100 * (stacked ? (event.clientY - whole.top) / whole.height : (event.clientX - whole.left) / whole.width));
  };
  const nudge = ({ key }: KeyboardEvent) =>
    move(share + ({ ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[key] ?? 0));
  return (
    <div className={`split ${stacked ? "stacked" : ""}`}>
      <div className="pane" style={{ flex: `0 0 ${forced ?? share}%` }}>
        {children[0]}
      </div>
      <hr
        className="divider"
        tabIndex={0}
        aria-label={name}
        aria-orientation={stacked ? "horizontal" : "vertical"}
        aria-valuenow={Math.round(share)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      <div className="pane">{children[1]}</div>
    </div>
  );
}
