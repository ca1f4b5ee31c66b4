/** A sentence of the server's, with the commands that it names in backticks set as code. */
export function Remedy({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a part is known only by its place
    index % 2 ? <code key={index}>{part}</code> : part,
  );
}
