// The code form's comforts: an editor, drafts, starter code, files and running in place. It also works without them.

import { createEditor } from "./code-editor.js";
import { languageOf, readSource } from "./code-file.js";
import { runTrial } from "./code-trial.js";

/** Storage may be full or forbidden. Drafts then last as long as the page. @type {Map<string, string | null>} */
const remembered = new Map();

/** @param {string} key */
function recall(key) {
  try {
    return remembered.has(key) ? remembered.get(key) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string | null} value */
function remember(key, value) {
  remembered.set(key, value);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
  } catch (error) {
    console.warn("Drafts cannot be saved.", error);
  }
}

/** @param {unknown} error */
function alertOf(error) {
  const alert = Object.assign(document.createElement("p"), { className: "alert" });
  alert.setAttribute("role", "alert");
  alert.textContent = error instanceof Error ? error.message : String(error);
  return alert;
}

/** @param {HTMLFormElement} form */
function enliven(form) {
  /** @template {Element} T @param {string} selector @param {new () => T} type @returns {T} */
  function part(selector, type) {
    const element = form.querySelector(selector);
    if (element instanceof type) return element;
    throw new Error(`The code form has no ${selector}.`);
  }
  const language = part("[name=language]", HTMLSelectElement);
  const source = part("#source", HTMLTextAreaElement);
  const picker = part("[name=file]", HTMLInputElement);
  const input = part("[name=input]", HTMLTextAreaElement);
  const reset = part("#reset-code", HTMLButtonElement);
  const run = part("#run", HTMLButtonElement);
  const trial = part("#trial", HTMLElement);

  /** @param {string} name */
  const key = (name) => `draft/${form.dataset.draftKey}/${name}`;
  // A problem that has no draft yet opens in the language last used.
  const usualLanguageKey = `language/${form.dataset.draftKey?.split("/")[0]}`;
  /** @param {string | null | undefined} id */
  const isOffered = (id) => [...language.options].some((option) => option.value === id);
  const starter = () => language.selectedOptions[0].dataset.starter ?? "";
  const draft = () => recall(key(language.value)) ?? starter();

  function save() {
    remember(key(language.value), source.value === starter() ? null : source.value);
    remember(key("language"), language.value);
    remember(usualLanguageKey, language.value);
  }

  // What the server put in the form wins, except on coming back to the page, when the draft holds later edits.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const isReturn = ["reload", "back_forward"].includes(visit?.type) && recall(key("language"));
  const isTypedIn = !isReturn && source.value !== source.defaultValue;
  if (isTypedIn || ("restored" in form.dataset && !isReturn)) {
    save();
  } else {
    language.value = [recall(key("language")), recall(usualLanguageKey)].find(isOffered) ?? language.value;
    source.value = draft();
    input.value = recall(key("input")) ?? input.value;
  }

  const editor = createEditor(source, language.value, form.dataset.editor);
  source.addEventListener("input", save);
  input.addEventListener("input", () => remember(key("input"), input.value));

  function openDraft() {
    editor.open(draft(), language.value);
    save();
  }
  language.addEventListener("change", openDraft);

  part("#load-starter", HTMLButtonElement).hidden = true;
  reset.hidden = false;
  reset.addEventListener("click", () => {
    editor.replace(starter());
    // With the focus there, undo brings the code back.
    editor.focus();
  });

  /** @type {HTMLElement | undefined} */
  let fileAlert;
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    fileAlert?.remove();
    try {
      const text = await readSource(file);
      const fileLanguage = languageOf(file);
      if (fileLanguage && fileLanguage !== language.value && isOffered(fileLanguage)) {
        language.value = fileLanguage;
        openDraft();
      }
      editor.replace(text);
      editor.focus();
    } catch (error) {
      fileAlert = alertOf(error);
      (picker.closest(".field") ?? picker).after(fileAlert);
    }
    // A file left chosen would be sent in place of later edits.
    picker.value = "";
  });

  run.addEventListener("click", async (event) => {
    event.preventDefault();
    // Not `disabled`, which would drop the keyboard's focus.
    if (run.hasAttribute("aria-disabled")) return;
    run.setAttribute("aria-disabled", "true");
    await runTrial(run.formAction, new FormData(form), trial).catch((error) => trial.replaceChildren(alertOf(error)));
    run.removeAttribute("aria-disabled");
    trial.scrollIntoView({ block: "nearest" });
  });

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit(part("#submit-code", HTMLButtonElement));
  });
}

const form = document.getElementById("code-form");
if (form instanceof HTMLFormElement) enliven(form);
