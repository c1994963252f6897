import { Check, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef } from "react";

export interface MenuItem {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  checked?: boolean;
  staysOpen?: boolean;
  divided?: boolean;
  choose: () => void;
}

interface Props {
  items: MenuItem[];
  children: ReactNode;
  label?: string;
  className?: string;
  disabled?: boolean;
}

function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll("button")];
  items.at((items.indexOf(document.activeElement as HTMLButtonElement) + step) % items.length)?.focus();
}

export function Menu({ items, children, label, className = "button plain", disabled }: Props) {
  const id = useId();
  const [button, list] = [useRef<HTMLButtonElement>(null), useRef<HTMLDivElement>(null)];
  const place = () => {
    const [anchor, menu] = [button.current?.getBoundingClientRect(), list.current];
    if (!anchor || !menu) return;
    menu.style.left = `${Math.min(anchor.left, innerWidth - menu.offsetWidth - 8)}px`;
    menu.style.top = `${Math.max(8, Math.min(anchor.bottom + 4, innerHeight - menu.offsetHeight - 8))}px`;
    menu.querySelector("button")?.focus();
  };
  return (
    <>
      <button
        type="button"
        ref={button}
        className={className}
        popoverTarget={id}
        aria-label={label}
        disabled={disabled}
      >
        {children}
      </button>
      <div
        id={id}
        ref={list}
        popover="auto"
        role="menu"
        className="menu"
        onKeyDown={moveFocus}
        onToggle={(event) => {
          event.currentTarget.classList.toggle("placed", event.newState === "open");
          if (event.newState === "open") place();
        }}
      >
        {items.map(({ icon: Icon, ...item }, i) => (
          <button
            type="button"
            role="menuitem"
            key={i}
            className={item.divided ? "divided" : ""}
            onClick={() => {
              if (!item.staysOpen) list.current?.hidePopover();
              item.choose();
            }}
          >
            <span className="menu-icon">{item.checked ? <Check size={15} /> : Icon && <Icon size={15} />}</span>
            <span className="clip">{item.label}</span>
            {item.hint && <small>{item.hint}</small>}
          </button>
        ))}
      </div>
    </>
  );
}
