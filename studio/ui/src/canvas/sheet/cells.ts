export type Cell = [row: number, col: number];
export type Range = [row: number, col: number, rowEnd: number, colEnd: number];

export const columnName = (col: number): string =>
  (col >= 26 ? columnName(Math.floor(col / 26) - 1) : "") + String.fromCharCode(65 + (col % 26));

export const cellName = ([row, col]: Cell) => `${columnName(col)}${row + 1}`;

export const spanning = (a: Cell, b: Cell): Range => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
];

export const isOneCell = ([row, col, rowEnd, colEnd]: Range) => row === rowEnd && col === colEnd;

export const rangeName = (range: Range) =>
  cellName([range[0], range[1]]) + (isOneCell(range) ? "" : `:${cellName([range[2], range[3]])}`);

export const covers = (range: Range, [row, col]: Cell) =>
  range[0] <= row && row <= range[2] && range[1] <= col && col <= range[3];

/** Reads C7 or B2:D9. */
export function parseRange(text: string): Range | null {
  const corners = [...text.matchAll(/([A-Z]+)(\d+)/g)].map(([, letters = "", digits]): Cell => {
    return [Number(digits) - 1, [...letters].reduce((col, letter) => col * 26 + letter.charCodeAt(0) - 64, 0) - 1];
  });
  return corners[0] ? spanning(corners[0], corners[1] ?? corners[0]) : null;
}
