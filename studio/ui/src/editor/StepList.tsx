import { Fragment } from "react";
import type { Step } from "../api/types";
import { isBracket } from "../recipe/steps";
import { AddStep } from "./AddStep";
import { StepCard } from "./StepCard";

export function StepList({ steps, list }: { steps: Step[]; list: string }) {
  return (
    <>
      {steps.map((step, index) => (
        <Fragment key={index}>
          <AddStep list={list} index={index} />
          <StepCard step={step} list={list} index={index} last={index === steps.length - 1} />
          {isBracket(step) && (
            <div className="bracket">
              <StepList steps={step.steps ?? []} list={`${list}.${index}.steps`} />
              {step.else && <p className="otherwise">Otherwise</p>}
              {step.else && <StepList steps={step.else} list={`${list}.${index}.else`} />}
            </div>
          )}
        </Fragment>
      ))}
      <AddStep list={list} index={steps.length} last />
    </>
  );
}
