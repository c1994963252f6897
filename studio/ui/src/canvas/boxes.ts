import type { Box } from "../api/types";

export type Point = [x: number, y: number];

export const between = ([x0, y0]: Point, [x1, y1]: Point): Box => [
  Math.min(x0, x1),
  Math.min(y0, y1),
  Math.abs(x1 - x0),
  Math.abs(y1 - y0),
];

export function union(boxes: Box[]): Box {
  const [xs, ys] = [boxes.flatMap(([x, , w]) => [x, x + w]), boxes.flatMap(([, y, , h]) => [y, y + h])];
  return between([Math.min(...xs), Math.min(...ys)], [Math.max(...xs), Math.max(...ys)]);
}

export const touches = (a: Box, b: Box) =>
  a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];

export const padded = ([x, y, w, h]: Box, by: number): Box => [x - by, y - by, w + 2 * by, h + 2 * by];

export const holds = (box: Box, [x, y]: Point) => touches(box, [x, y, 0, 0]);

export const middle = ([x, y, w, h]: Box): Point => [x + w / 2, y + h / 2];
