/** A CoT type such as `a-f-G-U-C` spells out a MIL-STD-2525 code: affiliation, dimension, then function. */
export function sidcOf(type: string): string {
  const [, affiliation = "U", dimension = "G", role = ""] =
    /^A-([PUAFNSHJK])-([PAGSUF])((?:-[A-Z](?=-|$)){0,6})/.exec(type.toUpperCase()) ?? [];
  return `S${affiliation}${dimension}P${role.replaceAll("-", "")}`;
}
