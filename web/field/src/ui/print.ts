/** Print a plain text in place of the page. */
export function printText(text: string): void {
  document.getElementById("paper")?.remove();
  const paper = Object.assign(document.createElement("pre"), { id: "paper", textContent: text });
  document.body.append(paper);
  window.addEventListener("afterprint", () => paper.remove(), { once: true });
  window.print();
}
