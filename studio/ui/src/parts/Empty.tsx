import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** What a pane shows when it has nothing yet: why, and what to do next. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon size={22} aria-hidden />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export const Spinner = () => <LoaderCircle size={15} className="spinner" aria-label="Working" />;
