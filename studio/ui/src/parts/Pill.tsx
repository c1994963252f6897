import type { CSSProperties } from "react";
import { rootOf } from "../recipe/steps";
import { useDrag } from "./drag";

const hues = [262, 200, 155, 45, 330, 290, 175, 85];

/** The colour of an id, the same on its pill and on its mark. */
export function hueOf(id: string) {
  const hash = [...rootOf(id)].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return hues[hash % hues.length];
}

export const tintOf = (id: string) => ({ "--hue": hueOf(id) }) as CSSProperties;

export function Pill({ id }: { id: string }) {
  return (
    <span className="pill" style={tintOf(id)} {...useDrag({ id })}>
      {id}
    </span>
  );
}
