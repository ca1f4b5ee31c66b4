import { expect, test } from "vitest";
import type { FieldSpec } from "./schema";
import { toFields } from "./values";

const field = (control: FieldSpec["control"]): FieldSpec => ({ name: "", title: "", control, options: [] });
const SPEC = { count: field("number"), avoid: field("names"), close: field("switch"), kit: field("choices") };

test("what was typed becomes what the node takes", () => {
  expect(toFields(SPEC, { count: " 0 ", avoid: "Route Iron ; Mill Lane;", close: "false", kit: ["hoist"] })).toEqual({
    count: 0,
    avoid: ["Route Iron", "Mill Lane"],
    close: false,
    kit: ["hoist"],
  });
});

test("an emptied control clears its field", () => {
  expect(toFields(SPEC, { count: " ", kit: [] })).toEqual({ count: null, kit: null });
});

test.each(["1,500", "0x10", "two"])("%s is not guessed at", (typed) => {
  expect(toFields(SPEC, { count: typed })).toEqual({ count: typed });
});
