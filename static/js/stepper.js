// Steps through a recorded run, forwards and back. The page holds all of it, and the address holds the step.

import { showCalls } from "./stepper-calls.js";
import { drawVariables, element, reveal } from "./stepper-values.js";

/**
 * @typedef {import("./stepper-values.js").Value} Value
 * @typedef {{label: string, parent: number | null, returned: string | null}} Call
 * @typedef {object} Step
 * @property {number} line
 * @property {number} call
 * @property {boolean} returns
 * @property {{name: string, value: Value}[]} variables those that differ from the previous step of its call
 * @property {string[]} gone
 * @property {number} printed
 * @property {[number, number[]][]} marks each a place in `variables`, and the way to a changed cell
 * @property {string} news
 * @typedef {{steps: Step[], calls: Call[], output: string, ending: string}} Story
 */

/** Browsers refuse to change the address as often as a held key would. */
const ADDRESS_PAUSE_MS = 350;
/** @type {Record<string, string | undefined>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
/** @type {Record<string, string | undefined>} */
const SHIFTED_KEYS = { ArrowLeft: "backOver", ArrowRight: "over" };

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Story} */
const story = JSON.parse(find("#story").textContent ?? "");
const { steps, calls } = story;
const last = steps.length - 1;
const output = Array.from(story.output);
const stepper = find("#stepper");
const source = find("#program");
const variables = find("#variables");
const slider = /** @type {HTMLInputElement} */ (find("#step-slider"));
const lines = /** @type {HTMLElement[]} */ (Array.from(source.querySelectorAll(".line")));
const buttons = Array.from(stepper.querySelectorAll("button"));
const markCalls = calls.length > 1 ? showCalls(story, find("#call-tree"), find("#call-stack"), go) : undefined;

let at = 0;
/** @type {number | undefined} */
let addressTimer;

/** @type {Record<string, () => number>} */
const moves = {
  first: () => 0,
  back: () => at - 1,
  next: () => at + 1,
  last: () => last,
  over: () => overCalls(1),
  backOver: () => overCalls(-1),
};

/** The nearest step that is not inside a call made from here. @param {1 | -1} direction */
function overCalls(direction) {
  let index = at + direction;
  // Calls are numbered as they begin, so until this one ends, the later ones are all inside it.
  while (steps[index]?.call > steps[at].call && isInside(steps[index].call, steps[at].call)) index += direction;
  return index;
}

/** @param {number} call @param {number} outer */
function isInside(call, outer) {
  /** @type {number | null} */
  let caller = call;
  while (caller !== null && caller > outer) caller = calls[caller].parent;
  return caller === outer;
}

/** Past the line's last step, it starts again from its first. @param {number} line */
function goToLine(line) {
  const runs = steps.flatMap((step, index) => (step.line === line && !step.returns ? [index] : []));
  if (runs.length > 0) go(runs.find((index) => index > at) ?? runs[0]);
  else find("#step-news").textContent = `No recorded step is on line ${line}.`;
}

/** @param {number} index */
function go(index) {
  show(index);
  if (addressTimer === undefined) saveAddress();
}

function saveAddress() {
  const fragment = `#step-${at + 1}`;
  addressTimer = undefined;
  if (location.hash === fragment) return;
  history.replaceState(null, "", fragment);
  addressTimer = setTimeout(saveAddress, ADDRESS_PAUSE_MS);
}

function followAddress() {
  const number = /^#step-(\d+)$/.exec(location.hash)?.[1];
  show(number ? Number(number) - 1 : at);
}

/** @param {number} index */
function show(index) {
  at = Math.max(0, Math.min(index, last));
  const step = steps[at];
  const own = steps.slice(0, at + 1).filter(({ call }) => call === step.call);
  showControls();
  showNews(step);
  showLine(step, own.at(-2));
  showVariables(step, own);
  markCalls?.(at);
  // What a function returns is printed after its last step.
  const printed = output.slice(0, at === last ? undefined : step.printed).join("");
  const printout = find("#printed pre");
  printout.replaceChildren(printed || element("span", "muted", at === last ? "(nothing)" : "(nothing yet)"));
  printout.scrollTop = printout.scrollHeight;
}

function showControls() {
  slider.value = String(at + 1);
  slider.setAttribute("aria-valuetext", `${at + 1} of ${steps.length}`);
  find("#step-count").textContent = `${String(at + 1).padStart(String(steps.length).length, "\u2007")} of ${steps.length}`;
  for (const button of buttons) {
    const isBackwards = ["first", "back"].includes(button.dataset.move ?? "");
    // A disabled button would lose the focus.
    button.setAttribute("aria-disabled", String(at === (isBackwards ? 0 : last)));
  }
}

/** @param {Step} step */
function showNews(step) {
  const next = step.returns ? "" : `Line ${step.line} is next.`;
  const news = find("#step-news");
  news.replaceChildren(
    element("span", "visually-hidden", `Step ${at + 1}. `),
    `${step.news} `,
    at === last ? element("b", "", story.ending) : element("span", "muted", next),
  );
  news.scrollTop = 0;
}

/** @param {Step} step @param {Step | undefined} previous of the same call */
function showLine(step, previous) {
  for (const line of Array.from(source.querySelectorAll(".current, .previous"))) {
    line.classList.remove("current", "previous");
    line.removeAttribute("aria-current");
  }
  lines[(step.returns ? step.line : (previous?.line ?? 0)) - 1]?.classList.add("previous");
  const line = lines[step.line - 1];
  if (!line) return;
  if (!step.returns) line.classList.remove("previous");
  line.classList.add("current");
  line.setAttribute("aria-current", "step");
  reveal(line, source);
}

/** @param {Step} step @param {Step[]} own the steps of its call so far */
function showVariables(step, own) {
  /** @type {Map<string, Value>} */
  const scope = new Map();
  for (const { gone, variables } of own) {
    for (const name of gone) scope.delete(name);
    for (const { name, value } of variables) scope.set(name, value);
  }
  find("#variables-heading").textContent = `Variables of ${calls[step.call].label}`;
  drawVariables(variables, scope, step.marks.map(([place, path]) => [step.variables[place].name, path]));
}

stepper.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.move) return go(moves[target.dataset.move]());
  const line = lines.findIndex((line) => line.contains(target)) + 1;
  if (line > 0 && getSelection()?.isCollapsed) goToLine(line);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof HTMLElement)) return;
  if (key === "Enter" && target === source) return goToLine(steps[at].line);
  const move = (event.shiftKey ? SHIFTED_KEYS : KEYS)[key];
  // A box that is wider than its room keeps the arrows, to be scrolled by.
  const scrollsSideways = target.matches("#variables, pre") && target.scrollWidth > target.clientWidth;
  if (!move || scrollsSideways) return;
  event.preventDefault();
  go(moves[move]());
});

slider.addEventListener("input", () => go(slider.valueAsNumber - 1));
addEventListener("hashchange", followAddress);
addEventListener("resize", () => reveal(lines[steps[at].line - 1] ?? source, source));

for (const step of steps) lines[step.line - 1]?.classList.add("reached");
for (const line of lines) {
  // The rest of a wrapped line stays within its block.
  const indent = /^[ \t]*/.exec(line.textContent ?? "")?.[0].replaceAll("\t", "    ") ?? "";
  line.style.setProperty("--indent", String(indent.length));
}
find("#step-source").append(source);
find("#plain-source").remove();
find(".step-variables").after(find("#run-text"));
find("#printed figcaption").textContent = "Printed so far";
stepper.hidden = false;
followAddress();
// On a small screen the controls, the source and the variables fill it between them.
history.scrollRestoration = "manual";
if (variables.getBoundingClientRect().bottom > innerHeight) stepper.scrollIntoView();
