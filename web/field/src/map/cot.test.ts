import { expect, test } from "vitest";
import { sidcOf } from "./cot";

test.each([
  ["a-f-G-U-C", "SFGPUC"],
  ["a-h-A-M-F-Q", "SHAPMFQ"],
  ["a-n-G", "SNGP"],
  ["a-f-G-E-V-custom", "SFGPEV"],
  ["a-.-X", "SUGP"],
])("%s is drawn as %s", (type, sidc) => expect(sidcOf(type)).toBe(sidc));
