// Finds what a reader cannot see at the page's present width.

/** One line for each fault. */
export function layoutFaults(page) {
  return page.evaluate(measure);
}

/** Runs in the page, so it can use nothing outside itself. */
function measure() {
  const SLACK = 2;
  const SQUEEZED = { width: 40, lines: 5 };
  const faults = new Set();
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.add(`the page is ${scrollWidth} px wide on a screen of ${clientWidth} px`);

  const label = (element) => [element.localName, ...element.classList].join(".");
  const scrolls = (style) => ["auto", "scroll"].includes(style.overflowX);

  function* lineage(element) {
    for (let box = element; box !== document.documentElement; box = box.parentElement) yield box;
  }

  /** Left for screen readers, folded away, or drawn by something that does its own clipping. */
  function isExempt(element) {
    if (!element.checkVisibility({ visibilityProperty: true })) return true;
    if (element.closest("details:not([open])") && !element.closest("summary")) return true;
    if (element.parentElement.closest("select, .cm-editor") || element.closest("textarea")) return true;
    return [...lineage(element)].some((box) => getComputedStyle(box).clipPath === "inset(50%)");
  }

  /** Why `rect`, which lies in `parent`, cannot be read, if it cannot. */
  function faultOf(rect, parent) {
    for (const box of lineage(parent)) {
      const style = getComputedStyle(box);
      if (["inline", "contents"].includes(style.display) && box.localName !== "svg") continue;
      if (box instanceof SVGElement && box.localName !== "svg") continue;
      const edge = box.getBoundingClientRect();
      if (scrolls(style)) {
        // Scrolling brings each cell of a table into sight, but never the whole of one that is wider than the box.
        const isTooWide = rect.width > box.clientWidth + SLACK && !parent.closest("pre, code, math");
        return isTooWide ? `is too wide to be seen whole in ${label(box)}` : undefined;
      }
      const clips = style.overflowX !== "visible";
      const isBeside = rect.left < edge.left - SLACK || rect.right > edge.right + SLACK;
      const isBelow = rect.bottom > edge.bottom + SLACK;
      if (clips && (isBeside || isBelow)) return `is cut off by ${label(box)}`;
      // A plot's labels may stand beside it, and what is placed by hand need only be on the screen.
      if (style.position === "absolute" && !isBeside) return undefined;
      if (isBeside && box.localName !== "svg") return `sticks out of ${label(box)}`;
    }
  }

  function note(element, text, fault) {
    const where = [...lineage(element)].slice(0, 3).reverse().map(label).join(" > ");
    if (fault) faults.add(`${where} “${text.trim().slice(0, 20)}” ${fault}`);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (node.data.trim() === "" || isExempt(node.parentElement)) continue;
    const range = new Range();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const rect = range.getBoundingClientRect();
    if (rect.width === 0) continue;
    const isSqueezed = rect.width < SQUEEZED.width && range.getClientRects().length > SQUEEZED.lines;
    const isProse = !node.parentElement.closest("pre");
    note(node.parentElement, node.data, isSqueezed && isProse ? "is squeezed" : faultOf(rect, node.parentElement));
  }
  for (const control of document.querySelectorAll("input, select, textarea, button, img")) {
    if (!isExempt(control)) note(control, control.name, faultOf(control.getBoundingClientRect(), control.parentElement));
  }
  for (const cell of document.querySelectorAll("th, td")) {
    const style = getComputedStyle(cell);
    const staysLeft = style.position === "sticky" && style.left !== "auto";
    const covers = staysLeft && cell.offsetWidth > 0.6 * clientWidth && cell.closest("table").offsetWidth > clientWidth;
    if (covers) note(cell, cell.textContent, "covers the columns beside it");
  }
  return [...faults];
}
