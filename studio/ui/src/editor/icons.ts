import {
  ChevronsRight,
  Equal,
  FileText,
  GitBranch,
  Globe,
  Hourglass,
  ListPlus,
  type LucideIcon,
  MousePointerClick,
  Puzzle,
  Repeat,
  ScanText,
  Send,
  TextCursorInput,
} from "lucide-react";

const icons = new Map<string, LucideIcon>(
  Object.entries({
    request: FileText,
    goto: Globe,
    extract: ScanText,
    forEach: Repeat,
    paginate: ChevronsRight,
    if: GitBranch,
    fill: TextCursorInput,
    select: TextCursorInput,
    press: TextCursorInput,
    click: MousePointerClick,
    scroll: MousePointerClick,
    wait: Hourglass,
    set: Equal,
    collect: ListPlus,
    emit: Send,
  }),
);

export const iconOf = (type: string) => icons.get(type) ?? Puzzle;
