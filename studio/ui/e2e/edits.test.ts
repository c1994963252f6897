import assert from "node:assert/strict";
import { test } from "node:test";
import type { Input, Offer } from "../src/api/types";
import { addEmit, addOffer } from "../src/recipe/add";
import { all, type Edit, insert, remove, rename, set } from "../src/recipe/edits";
import { moveStep } from "../src/recipe/reshape";

const edited = (input: string, edit: Edit) => edit({ input, output: "" }).input;

test("an edit leaves the rest of the text as it was written", () => {
  const kept = '"vars": { "2": 12345678901234567890, "1": 1.10 }';
  const text = `{\n\t${kept},\n\t"steps": [\n\t\t{ "type": "emit" }\n\t]\n}\n`;
  for (const edit of [
    set("input", ["steps", 0, "id"], "a"),
    insert("input", ["steps", 0], {}),
    rename("input", ["steps"], "s"),
  ]) {
    assert.ok(edited(text, edit).startsWith(`{\n\t${kept},\n\t`));
  }
});

test("any item can be removed from a list on one line", () => {
  const lists = [0, 1].map((index) => JSON.parse(edited('{"a": [{}, {"b": 10}]}', remove("input", ["a", index]))).a);
  assert.deepEqual(lists, [[{ b: 10 }], [{}]]);
});

test("a step moves into a later bracket, but not into itself", () => {
  const text = JSON.stringify({ steps: [{ id: "a" }, { id: "loop", steps: [{ id: "b" }] }] });
  const moved = { steps: [{ id: "loop", steps: [{ id: "b" }, { id: "a" }] }] };
  assert.deepEqual(JSON.parse(edited(text, moveStep("steps.0", "steps.1.steps", 1))), moved);
  assert.equal(edited(text, moveStep("steps.1", "steps.1.steps", 0)), text);
});

test("a pick and its emit go inside the paginate that turns their page", () => {
  const input = { steps: [{ type: "goto" }, { type: "paginate", steps: [] }], mapping: {} } as unknown as Input;
  const offer = { chain: [{ type: "extract", kind: "css", selector: "h1" }] } as Offer;
  const { steps } = addOffer({ input, output: { fields: {} }, selected: null }, offer, "title");
  const [, pages, ...rest] = JSON.parse(edited(JSON.stringify(input), all(steps, addEmit))).steps;
  assert.deepEqual([pages.steps.map((step: { type: string }) => step.type), rest], [["extract", "emit"], []]);
});
