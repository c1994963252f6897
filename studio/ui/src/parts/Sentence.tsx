import { Fragment } from "react";
import type { Step } from "../api/types";
import { sentenceOf } from "../recipe/words";
import { Pill } from "./Pill";

export function Sentence({ step }: { step: Step }) {
  const phrases = sentenceOf(step) ?? ["Custom step", { code: step.type }];
  return (
    <span className="sentence clip">
      {phrases.map((phrase, i) => (
        <Fragment key={i}>
          {typeof phrase === "string" ? (
            phrase
          ) : "id" in phrase ? (
            <Pill id={phrase.id} />
          ) : (
            <code>{phrase.code}</code>
          )}{" "}
        </Fragment>
      ))}
    </span>
  );
}
