// Draws a step's variables: lists as rows, lists of lists as grids, and maps as tables. All of it goes in as text.

/**
 * @typedef {{items: Value[], length: number}} List
 * @typedef {{entries: [string, Value][], length: number}} Mapping
 * @typedef {string | List | Mapping} Value
 * @typedef {(...path: number[]) => boolean} IsChanged whether the cell at these positions has changed
 */

/** How much of its surroundings comes into view with something, in pixels. */
const MARGIN = 40;
/** The share of their box that the plain values may keep to themselves. */
const MOST_PINNED = 0.45;
const NOTHING = ["None", "null", "NULL", "nullptr"];

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Scrolls a box, and never the page, just far enough to show a part of it.
 * @param {Element} part @param {Element} box @param {number} covered how much of the box's top is hidden
 */
export function reveal(part, box, covered = 0) {
  const inner = part.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  /** @param {number} before @param {number} after the room at each side, which is negative where it sticks out */
  const shift = (before, after) => {
    const margin = Math.max(0, Math.min(MARGIN, (before + after) / 2));
    return Math.min(before - margin, Math.max(0, margin - after));
  };
  box.scrollTop += shift(inner.top - outer.top - covered, outer.top + box.clientHeight - inner.bottom);
  box.scrollLeft += shift(inner.left - outer.left, outer.left + box.clientWidth - inner.right);
}

/** @param {HTMLElement} box @param {Map<string, Value>} scope @param {[string, number[]][]} marks */
export function drawVariables(box, scope, marks) {
  const plain = element("dl", "plain-values");
  const tables = [];
  for (const [name, value] of scope) {
    const paths = marks.filter(([marked]) => marked === name).map(([, path]) => path);
    if (typeof value === "string" || value.length === 0) {
      plain.append(element("div", "", element("dt", "", name), cell("dd", value, paths.length > 0)));
      continue;
    }
    /** @type {IsChanged} */
    const isChanged = (...place) =>
      paths.some((path) => path.length > 0 && place.every((position, depth) => (path[depth] ?? position) === position));
    const isReplaced = paths.some((path) => path.length === 0);
    const rows = "entries" in value ? mapRows(value, isChanged) : listRows(value, isChanged);
    tables.push(element("table", "value-table", element("caption", "", cell("span", name, isReplaced)), ...rows));
  }
  const { scrollTop, scrollLeft } = box;
  box.replaceChildren(...(plain.hasChildNodes() ? [plain] : []), ...tables);
  if (scope.size === 0) box.append(element("p", "muted", "None yet."));
  box.scrollTo(scrollLeft, scrollTop);
  // The indices stay in sight beside the cell that they name, if they leave room for it.
  const isPinned = plain.classList.toggle("pinned", plain.offsetHeight < box.clientHeight * MOST_PINNED);
  const changed = box.querySelector("td.changed") ?? box.querySelector(isPinned ? "table .changed" : ".changed");
  if (changed) reveal(changed, box, isPinned ? plain.offsetHeight : 0);
}

/** @param {List} list @param {IsChanged} isChanged */
function listRows(list, isChanged) {
  const rows = list.items.filter(isList);
  if (rows.length > 0 && rows.length === list.items.length) return gridRows(list, rows, isChanged);
  const cells = list.items.map((item, index) => cell("td", item, isChanged(index)));
  return [element("tr", "", ...indices(cells.length)), element("tr", "", ...cells, ...more(list))];
}

/** @param {List} grid @param {List[]} rows @param {IsChanged} isChanged */
function gridRows(grid, rows, isChanged) {
  const width = Math.max(...rows.map((row) => row.items.length));
  const body = rows.map((row, down) => {
    const cells = row.items.map((item, across) => cell("td", item, isChanged(down, across)));
    return element("tr", "", header("row", String(down)), ...cells, ...more(row));
  });
  return [element("tr", "", element("td", "corner"), ...indices(width)), ...body, ...lastRow(grid, width + 1)];
}

/** @param {Mapping} map @param {IsChanged} isChanged */
function mapRows(map, isChanged) {
  const body = map.entries.map(([key, value], down) => {
    const isRow = isList(value) && value.length > 0;
    const cells = isRow
      ? [...value.items.map((item, across) => cell("td", item, isChanged(down, across))), ...more(value)]
      : [cell("td", value, isChanged(down))];
    return element("tr", "", header("row", key), ...cells);
  });
  return [...body, ...lastRow(map, 2)];
}

/** @param {Value} value @returns {value is List} */
function isList(value) {
  return typeof value !== "string" && "items" in value;
}

/** @param {number} count */
function indices(count) {
  return Array.from({ length: count }, (_, index) => header("col", String(index)));
}

/** @param {"row" | "col"} scope @param {string} text */
function header(scope, text) {
  return Object.assign(element("th", "", text), { scope });
}

/** @param {string} tag @param {Value} value @param {boolean} isChanged */
function cell(tag, value, isChanged) {
  if (!isChanged) return element(tag, NOTHING.includes(written(value)) ? "muted" : "", written(value));
  return element(tag, "changed", written(value), element("span", "visually-hidden", " (changed)"));
}

/** @param {List | Mapping} value */
function leftOut(value) {
  const count = value.length - (isList(value) ? value.items : value.entries).length;
  return count > 0 ? [`and ${count} more`] : [];
}

/** At the end of a row, where a box's edge would cut a number short. @param {List | Mapping} value */
function more(value) {
  const mark = (/** @type {string} */ text) => element("td", "more", "…", element("span", "visually-hidden", text));
  return leftOut(value).map((title) => Object.assign(mark(title), { title }));
}

/** @param {List | Mapping} value @param {number} colSpan */
function lastRow(value, colSpan) {
  return leftOut(value).map((text) => element("tr", "", Object.assign(element("td", "more", text), { colSpan })));
}

/** @param {Value} value @returns {string} */
function written(value) {
  if (typeof value === "string") return value;
  if (isList(value)) return `[${[...value.items.map(written), ...leftOut(value)].join(", ")}]`;
  return `{${[...value.entries.map(([key, item]) => `${key}: ${written(item)}`), ...leftOut(value)].join(", ")}}`;
}
