import type { ReactNode } from "react";
import { Button } from "../parts/Button";

interface Props {
  dirty: boolean;
  save: () => void;
  discard: () => void;
  children?: ReactNode;
}

export function SaveBar({ dirty, save, discard, children }: Props) {
  return (
    <footer className="bar save-bar">
      {children}
      <span className="grow" />
      <Button look="quiet" disabled={!dirty} onClick={discard}>
        Discard
      </Button>
      <Button look="primary" disabled={!dirty} onClick={save}>
        Save
      </Button>
    </footer>
  );
}
