import { useMemo } from "react";
import type { Origin } from "../api/types";
import { placeAll } from "../recipe/steps";
import { chosenOffer } from "../state/pick";
import { put, useStudio } from "../state/store";

/** What a step reads, what is staged, or the place that was asked for. */
export interface Mark {
  id: string; // empty unless it is a step's
  path: string;
  look: "step" | "lit" | "staged" | "focus";
  count: number;
  origins: Origin[];
  nodes: number[];
}

export function useMarks(): Mark[] {
  const input = useStudio((state) => state.input);
  const readings = useStudio((state) => state.marks);
  const lit = useStudio((state) => state.hovered ?? state.selected);
  const offer = useStudio((state) => chosenOffer(state.staged));
  const focus = useStudio((state) => state.focus);
  return useMemo(() => {
    const marks = placeAll(input?.steps ?? []).flatMap(({ step, path }): Mark[] => {
      const reading = readings[path];
      return reading ? [{ ...reading, id: step.id ?? "", path, look: path === lit ? "lit" : "step" }] : [];
    });
    if (focus && !offer) marks.push({ id: "", path: "focus", look: "focus", count: 1, origins: [focus], nodes: [] });
    if (offer) marks.push({ ...offer, id: "", path: "staged", look: "staged" });
    return marks;
  }, [input, readings, lit, offer, focus]);
}

/** Lights the card of the step whose mark the pointer is over. */
export function hover(mark: Mark | undefined) {
  const hovered = mark?.id ? mark.path : null;
  if (useStudio.getState().hovered !== hovered) put({ hovered });
}

export const labelOf = ({ id, look, count }: Mark) => (look === "lit" && count > 1 ? `${id} × ${count}` : id);
