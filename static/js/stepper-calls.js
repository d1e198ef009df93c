// The call tree and the call stack, as far as a run has come.

import { element, reveal } from "./stepper-values.js";

/** Deeper calls are indented no further. */
const MAX_INDENT = 40;

/**
 * Fills in the tree. It is a flat list in the order of calling, since a recursion may be deeper than markup can nest.
 * @param {import("./stepper.js").Story} story
 * @param {HTMLElement} tree
 * @param {HTMLElement} stack
 * @param {(index: number) => void} go
 * @returns {(at: number) => void} brings both up to a step
 */
export function showCalls({ steps, calls }, tree, stack, go) {
  const nodes = calls.map((call) => {
    const button = element("button", "", call.label);
    const returned = element("span", "returned", call.returned === null ? "" : `→ ${call.returned}`);
    return { item: element("li", "", button, returned), button, returned, depth: 0, start: Infinity, end: Infinity };
  });
  steps.forEach((step, index) => {
    const node = nodes[step.call];
    node.start = Math.min(node.start, index);
    if (step.returns) node.end = index;
  });
  nodes.forEach((node, index) => {
    const { parent } = calls[index];
    node.depth = parent === null ? 0 : nodes[parent].depth + 1;
    node.item.setAttribute("aria-level", String(node.depth + 1));
    node.item.style.setProperty("--depth", String(Math.min(node.depth, MAX_INDENT)));
    node.button.addEventListener("click", () => go(node.start));
    tree.append(node.item);
  });

  tree.addEventListener("keydown", (event) => {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!offset) return;
    event.preventDefault();
    nodes[nodes.findIndex(({ button }) => button === event.target) + offset]?.button.focus();
  });

  return (at) => {
    const current = steps[at].call;
    const open = new Set([current]);
    for (const call of open) open.add(calls[call].parent ?? call);
    const hadFocus = tree.contains(document.activeElement);
    nodes.forEach(({ item, button, returned, start, end }, index) => {
      item.hidden = start > at;
      item.classList.toggle("open", open.has(index));
      returned.hidden = end > at;
      // One stop for the Tab key, however many calls there are.
      button.tabIndex = index === current ? 0 : -1;
      button.setAttribute("aria-current", String(index === current));
    });
    if (hadFocus) nodes[current].button.focus({ preventScroll: true });
    tree.scrollLeft = 0;
    reveal(nodes[current].button, tree);

    const lines = new Map(steps.slice(0, at + 1).map((step) => [step.call, step.line]));
    /** @param {number} call */
    const frame = (call) => element("li", "", calls[call].label, element("span", "muted", ` line\u00a0${lines.get(call)}`));
    stack.replaceChildren(...Array.from(open, frame));
  };
}
