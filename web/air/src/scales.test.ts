import { expect, test } from "vitest";
import { age, figure, levelOf } from "./scales";

test.each([
  [0, "good"],
  [59.9, "moderate"],
  [60, "poor"],
  [100, "extremely_poor"],
  [340, "extremely_poor"],
  [null, "unknown"],
])("an index of %s is %s", (index, level) => expect(levelOf(index)).toBe(level));

test("zero is a number, and null is not", () => {
  expect([figure(0, " °C"), figure(null, " °C")]).toEqual(["0 °C", "unknown"]);
});

test("an age is never rounded up to more than it is", () => {
  expect([59e3, 119 * 60e3, 47.9 * 3600e3, 72 * 3600e3].map(age)).toEqual([
    "just now",
    "119 min ago",
    "47 h ago",
    "3 days ago",
  ]);
});
