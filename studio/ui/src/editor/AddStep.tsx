import { Plus } from "lucide-react";
import type { Step } from "../api/types";
import { useDrop } from "../parts/drag";
import { Menu, type MenuItem } from "../parts/Menu";
import { insert, pathOf } from "../recipe/edits";
import { idNamer } from "../recipe/names";
import { moveStep } from "../recipe/reshape";
import { idsBefore } from "../recipe/steps";
import { edit } from "../state/recipe";
import { get, notify, put, useStudio } from "../state/store";
import { iconOf } from "./icons";

/** The gap between two cards: it offers new steps, and takes one that is dragged. */
export function AddStep({ list, index, last }: { list: string; index: number; last?: boolean }) {
  const web = useStudio((state) => state.input?.mode === "web");
  const drop = useDrop((dragged) => "step" in dragged && (() => edit(moveStep(dragged.step, list, index))));
  const adding = (
    label: string,
    type: string,
    keys: (fresh: (name: string) => string, lastId: string) => Partial<Step>,
  ): MenuItem => ({
    label,
    icon: iconOf(type),
    choose() {
      const { input } = get();
      if (!input) return;
      const lastId = idsBefore(input.steps, `${list}.${index}`).at(-1) ?? "items";
      edit(insert("input", [...pathOf(list), index], { type, ...keys(idNamer(input), lastId) }));
      put({ selected: type === "emit" ? null : `${list}.${index}` });
    },
  });
  const read = () => {
    put({ mode: "value", selected: list === "steps" ? null : list.replace(/\.\w+$/, "") });
    notify("Click the value in the document.");
  };
  const items = [
    { label: "Read", icon: iconOf("extract"), choose: read },
    adding("Go to", web ? "goto" : "request", () => ({ url: "{{start.url}}" })),
    adding("Loop", "forEach", (fresh, over) => ({ over, as: fresh("item"), steps: [] })),
    { label: "Next page", icon: iconOf("paginate"), choose: () => put({ mode: "next", staged: null }) },
    adding("If", "if", (_, id) => ({ test: `{{${id}}}`, steps: [] })),
    ...(web
      ? [
          adding("Fill form", "fill", () => ({ selector: "", value: "" })),
          adding("Click", "click", () => ({ selector: "" })),
        ]
      : []),
    adding("Set", "set", (fresh) => ({ id: fresh("value"), value: "" })),
    adding("Collect", "collect", (_, into) => ({ into, value: "" })),
    adding("Emit", "emit", () => ({})),
  ];
  return (
    <div className={`gap ${last ? "last" : ""}`} {...drop}>
      <Menu items={items} className="add" label="Add a step">
        <Plus size={13} /> {last && "Add a step"}
      </Menu>
    </div>
  );
}
