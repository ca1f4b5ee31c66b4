import type { ReactNode } from "react";
import { useMay } from "./session";

/** Controls that the node would refuse to a viewer or a reporter, who therefore do not see them. */
export function ForOperators({ children }: { children: ReactNode }) {
  return useMay("operator") && children;
}
