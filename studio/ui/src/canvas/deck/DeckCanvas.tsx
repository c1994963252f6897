import { useEffect, useRef } from "react";
import type { Deck } from "../../api/types";
import { useStudio } from "../../state/store";
import { SlideView } from "./SlideView";

export function DeckCanvas({ deck }: { deck: Deck }) {
  const scroller = useRef<HTMLDivElement>(null);
  const focus = useStudio((state) => state.focus);
  useEffect(() => {
    if (focus?.slide) scroller.current?.children[focus.slide - 1]?.scrollIntoView({ block: "nearest" });
  }, [focus]);
  return (
    <div className="scroll desk slides" ref={scroller}>
      {deck.slides.map((slide) => (
        <SlideView key={slide.number} deck={deck} slide={slide} />
      ))}
    </div>
  );
}
