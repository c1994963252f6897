import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/types";
import { useStudio } from "../state/store";

interface Props {
  /** Gives the rest of a problem's path if the problem belongs here, and otherwise null. */
  here: (problem: Problem) => string | null;
}

/** The rest of a path below a prefix, or null. */
export const below = (path: string, prefix: string) =>
  `${path}.`.startsWith(`${prefix}.`) ? path.slice(prefix.length + 1) : null;

/** What the loader says of one part of the recipe. */
export function Problems({ here }: Props) {
  const disk = useStudio((state) => state.disk);
  const shown = (problems: Problem[] = [], className: string) =>
    problems.flatMap((problem, i) => {
      const key = here(problem);
      const Icon = className === "problem" ? CircleAlert : TriangleAlert;
      return key === null
        ? []
        : [
            <p key={`${className} ${i}`} className={`complaint ${className}`}>
              <Icon size={14} aria-hidden />
              <span>
                {key && <code>{key}</code>} {problem.message}
              </span>
            </p>,
          ];
    });
  return [...shown(disk?.problems, "problem"), ...shown(disk?.warnings, "caution")];
}
