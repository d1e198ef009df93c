// Where code is typed: the form's text area at once, and CodeMirror in its place if that loads.
// Either way the text area holds the current text, so the form is sent as it is without scripts.

/**
 * @typedef {object} Editor
 * @property {(text: string, language: string) => void} open Shows another document, with a fresh undo history.
 * @property {(text: string) => void} replace Changes the text as an edit, which can be undone unless it is long and CodeMirror has not loaded.
 * @property {() => void} focus
 *
 * @typedef {{text: string, language: string, label: string, description: string, onChange(text: string): void}} Setup
 * @typedef {(host: HTMLElement, setup: Setup) => Editor} Mount
 */

const INDENT = "    ";
/** A text area's own edit takes time by the square of its lines: half a minute for 3,000. */
const MAX_UNDOABLE_LINES = 200;
const SUBMIT_KEY = /Mac|iP/.test(navigator.platform) ? "⌘+Enter" : "Ctrl+Enter";
const KEYS = `Tab indents; press Esc and then Tab to move on. ${SUBMIT_KEY} submits.`;

/**
 * @param {HTMLTextAreaElement} area Gets an `input` event for each edit.
 * @param {string} language
 * @param {string | undefined} bundle CodeMirror's address, in a build that has it.
 * @returns {Editor}
 */
export function createEditor(area, language, bundle) {
  const help = Object.assign(document.createElement("small"), { id: "source-keys", textContent: KEYS });
  area.after(help);
  area.setAttribute("aria-describedby", `${help.id} ${area.getAttribute("aria-describedby") ?? ""}`);
  let current = plainEditor(area);

  /** @param {{mount: Mount}} codeMirror */
  function upgrade({ mount }) {
    const host = Object.assign(document.createElement("div"), { className: "editor" });
    const label = area.labels[0];
    const hadFocus = document.activeElement === area;
    area.before(host);
    current = mount(host, {
      text: area.value,
      language,
      label: label.textContent ?? "",
      description: KEYS,
      onChange: (text) => setText(area, text),
    });
    area.hidden = true;
    label.addEventListener("click", current.focus);
    if (hadFocus) current.focus();
  }
  if (bundle) import(bundle).then(upgrade, (error) => console.warn("The editor did not load.", error));

  return {
    open(text, nextLanguage) {
      language = nextLanguage;
      area.value = text;
      current.open(text, language);
    },
    replace: (text) => current.replace(text),
    focus: () => current.focus(),
  };
}

/** @param {HTMLTextAreaElement} area @param {string} text */
function setText(area, text) {
  area.value = text;
  area.dispatchEvent(new Event("input"));
}

/** @param {HTMLTextAreaElement} area @returns {Editor} */
function plainEditor(area) {
  /** Types over the selection. @param {string} text */
  function insert(text) {
    // Deprecated, but still the only edit that a text area can undo.
    if (text.split("\n").length <= MAX_UNDOABLE_LINES && document.execCommand("insertText", false, text)) return;
    area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }
  let escaped = false;
  area.addEventListener("keydown", (event) => {
    const isBareTab = event.key === "Tab" && !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
    if (isBareTab && !escaped) {
      event.preventDefault();
      // Indenting must not type over a selection.
      if (area.selectionStart !== area.selectionEnd) {
        const start = area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;
        area.setSelectionRange(start, area.selectionEnd);
      }
      const selected = area.value.slice(area.selectionStart, area.selectionEnd);
      insert(INDENT + selected.replace(/\n(?=.)/g, `\n${INDENT}`));
    }
    escaped = event.key === "Escape";
  });
  return {
    open: () => {},
    replace(text) {
      area.focus();
      area.select();
      insert(text);
    },
    focus: () => area.focus(),
  };
}
