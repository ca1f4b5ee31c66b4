import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface Props<T> {
  items: T[];
  keyOf: (item: T) => string;
  /** A first guess: each row is measured once it is drawn. */
  rowHeight: number;
  /** The key of the row to bring into sight when it is chosen. */
  selected?: string;
  onNearEnd?: () => void;
  children: (item: T) => ReactNode;
}

/** A scrolling list that draws only the rows in sight. */
export function VirtualList<T>({ items, keyOf, rowHeight, selected, onNearEnd, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => keyOf(items[index] as T),
    estimateSize: () => rowHeight,
    overscan: 4,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const nearEnd = (rows.at(-1)?.index ?? 0) >= items.length - 20;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: an arrival must not scroll the list
  useEffect(() => {
    const index = items.findIndex((item) => keyOf(item) === selected);
    if (index >= 0) virtualizer.scrollToIndex(index);
  }, [selected]);

  return (
    <div className="scroll" ref={scroller}>
      <ul style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ key, index }) => (
          <li
            key={key}
            data-index={index}
            ref={virtualizer.measureElement}
            aria-posinset={index + 1}
            aria-setsize={items.length}
          >
            {children(items[index] as T)}
          </li>
        ))}
      </ul>
    </div>
  );
}
