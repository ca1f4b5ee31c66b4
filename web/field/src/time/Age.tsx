import { useNow } from "./clock";
import { ago, useTimes } from "./format";

export function Age({ of }: { of: string }) {
  const now = useNow(10_000);
  return (
    <time dateTime={of} title={useTimes().dated(of)}>
      {ago(of, now)}
    </time>
  );
}
