"use strict";

const claims = document.getElementById("claims");
const notice = document.getElementById("notice");
const ACTIONS = { struck: "strike", flipped: "flip", "": "restore" };
const unsaved = new Map();

// The same rules as `Tree.scores`, so that a file can rescore with no server.
function strength(rule, weight, balance) {
  if (rule === "plain") return Number(weight ?? 0) + balance;
  const base = Math.min(Math.max(Number(weight ?? 0.5), 0), 1);
  const pull = balance ** 2 / (1 + balance ** 2);
  return balance > 0 ? base + (1 - base) * pull : base - base * pull;
}

function score(tree) {
  // For each node, what hangs under it, counted for the claim. Children follow their parents on the page.
  const under = new Map();
  for (const { dataset: node } of [...tree.querySelectorAll("li[data-id]")].reverse()) {
    const sign = node.side === "con" ? -1 : 1;
    const below = under.get(node.id) ?? 0;
    const own = node.ruling === "struck" ? below : sign * strength(tree.dataset.rule, node.weight, sign * below);
    under.set(node.parent, (under.get(node.parent) ?? 0) + own);
  }
  return strength(tree.dataset.rule, tree.dataset.weight, under.get(tree.dataset.root) ?? 0);
}

function show(tree, item, ruling) {
  const node = item.dataset;
  if ((node.ruling === "flipped") !== (ruling === "flipped")) node.side = node.side === "con" ? "pro" : "con";
  node.ruling = ruling;
  const stake = item.firstElementChild;
  stake.querySelector(".side").textContent = node.side;
  for (const button of stake.querySelectorAll("button")) button.ariaPressed = button.value === ruling;
  tree.querySelector("output").textContent = score(tree).toFixed(2);
}

async function save(treeId, nodeId, action) {
  const path = `trees/${encodeURIComponent(treeId)}/nodes/${encodeURIComponent(nodeId)}/${action}`;
  const reply = await fetch(path, { method: "POST" });
  if (!reply.ok) throw new Error((await reply.json()).detail);
  notice.textContent = "";
}

function suggest(nodeId, action) {
  const quoted = (word) => (/^[\w.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  unsaved.set(nodeId, `beacon arena ${action} ${quoted(nodeId)} --name ${quoted(notice.dataset.profile)}`);
  notice.textContent = [...unsaved.values()].join("\n");
}

claims.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("button")) return;
  const item = button.closest("li");
  const tree = button.closest(".tree");
  const ruling = item.dataset.ruling === button.value ? "" : button.value;
  try {
    if ("served" in claims.dataset) await save(tree.dataset.id, item.dataset.id, ACTIONS[ruling]);
    else suggest(item.dataset.id, ACTIONS[ruling]);
    show(tree, item, ruling);
  } catch (error) {
    notice.textContent = `Not saved: ${error.message}`;
  }
});
