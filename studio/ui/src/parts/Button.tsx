import type { LucideIcon } from "lucide-react";
import type { ButtonHTMLAttributes } from "react";

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: LucideIcon;
  look?: "primary" | "quiet" | "plain";
  /** The name of a button that shows only its icon. */
  label?: string;
}

export function Button({ icon: Icon, look, label, children, className = "", ...rest }: Props) {
  const classes = `button ${look ?? (label ? "quiet" : "plain")} ${label ? "icon" : ""} ${className}`;
  return (
    <button type="button" className={classes} aria-label={label} title={label} {...rest}>
      {Icon && <Icon size={15} aria-hidden />}
      {children}
    </button>
  );
}
