import { type PointerEvent, type ReactNode, useState } from "react";
import type { Box, Origin } from "../api/types";
import { tintOf } from "../parts/Pill";
import { between, holds, type Point, padded, union } from "./boxes";
import { hover, labelOf, useMarks } from "./marks";

interface Props {
  width: number;
  height: number;
  label: string;
  /** Turns a box of the document into one of the drawing, and back. */
  flip: (box: Box) => Box;
  isHere: (origin: Origin) => boolean;
  /** What a click at a point would pick. */
  target: (point: Point) => Box | undefined;
  click: (point: Point, extend: boolean) => void;
  drag: (box: Box) => void;
  children?: ReactNode;
}

export const Rect = ({ box: [x, y, width, height], className }: { box: Box; className?: string }) => (
  <rect className={className} x={x} y={y} width={width} height={height} rx={1.5} />
);

// A press that moves less than this, in points, is a click.
const slip = 3;

/** The marks over a page or a slide, and the pointer's way of picking on it. */
export function Overlay({ width, height, label, flip, isHere, target, click, drag, children }: Props) {
  const [at, setAt] = useState<Point | null>(null);
  const [pressed, setPressed] = useState<Point | null>(null);
  const marks = useMarks()
    .map((mark) => ({
      mark,
      boxes: mark.origins.flatMap((origin) => (origin.box && isHere(origin) ? [origin.box] : [])),
    }))
    .filter(({ boxes }) => boxes.length);
  const pointOf = (event: PointerEvent<SVGElement>): Point => {
    const frame = event.currentTarget.getBoundingClientRect();
    const scale = width / frame.width;
    const [x, y] = flip([(event.clientX - frame.left) * scale, (event.clientY - frame.top) * scale, 0, 0]);
    return [x, y];
  };
  const dragged = (to: Point | null) => {
    const box = pressed && to && between(pressed, to);
    return box && Math.max(box[2], box[3]) > slip ? box : null;
  };
  const [marquee, aimed] = [dragged(at), at && target(at)];
  const size = width / 90;
  return (
    <svg
      className="overlay"
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={label}
      style={{ cursor: aimed && !marquee ? "pointer" : "crosshair" }}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setPressed(pointOf(event));
      }}
      onPointerMove={(event) => {
        const point = pointOf(event);
        setAt(point);
        hover(marks.findLast(({ mark, boxes }) => mark.id && boxes.some((box) => holds(box, point)))?.mark);
      }}
      onPointerUp={(event) => {
        const box = dragged(pointOf(event));
        if (box) drag(box);
        else if (pressed) click(pressed, event.shiftKey);
        setPressed(null);
      }}
      onPointerLeave={() => {
        setAt(null);
        hover(undefined);
      }}
    >
      {children}
      {marks.map(({ mark, boxes }) => {
        const [x, y] = padded(flip(union(boxes)), 2);
        return (
          <g key={mark.path} className={`mark ${mark.look}`} style={tintOf(mark.id)} data-mark={mark.id}>
            {boxes.map((box, i) => (
              <Rect key={i} box={padded(flip(box), 2)} />
            ))}
            {mark.id && (
              <text x={x} y={y - size * 0.3} fontSize={size} strokeWidth={size / 3}>
                {labelOf(mark)}
              </text>
            )}
          </g>
        );
      })}
      {marquee ? (
        <Rect className="marquee" box={flip(marquee)} />
      ) : (
        aimed && <Rect className="aimed" box={padded(flip(aimed), 2)} />
      )}
    </svg>
  );
}
