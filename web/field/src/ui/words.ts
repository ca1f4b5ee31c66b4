const SAID: Record<string, string> = { ied: "IED", cbrn: "CBRN", epw: "EPW", pyro: "pyrotechnics" };

/** A stored choice as it is said: `fire for effect`. */
export function words(value: string): string {
  return SAID[value] ?? value.replaceAll("_", " ");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** An estimate, with no more decimals than it deserves. */
export function rounded(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });
}

/** A grid as it is read out: `38S MB 1234 5678`. */
export function spacedGrid(grid: string): string {
  const [, zone, square, digits] = /^(\d{1,2}[A-Z])?([A-Z]{2})?((?:\d\d)+)$/.exec(grid) ?? [];
  if (!digits) return grid;
  const half = digits.length / 2;
  return [zone, square, digits.slice(0, half), digits.slice(half)].filter(Boolean).join(" ");
}
