import type { KeyboardEvent, ReactNode } from "react";

interface Props<Name extends string> {
  names: readonly Name[];
  current: Name;
  choose: (name: Name) => void;
  badges?: Partial<Record<Name, ReactNode>>;
  children?: ReactNode;
}

/** A strip of tabs. Holding a drag over one opens it. */
export function Tabs<Name extends string>({ names, current, choose, badges, children }: Props<Name>) {
  const turn = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step + names.length) % names.length;
    choose(names[next] as Name);
    event.currentTarget.querySelectorAll("button")[next]?.focus();
  };
  return (
    <div className="bar">
      <div className="tabs" role="tablist" onKeyDown={turn}>
        {names.map((name) => (
          <button
            type="button"
            role="tab"
            key={name}
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => choose(name)}
            onDragEnter={() => choose(name)}
          >
            {name}
            {badges?.[name] ? <span className="badge">{badges[name]}</span> : null}
          </button>
        ))}
      </div>
      <span className="grow" />
      {children}
    </div>
  );
}
