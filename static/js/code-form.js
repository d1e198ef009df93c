// The code form's comforts: an editor, drafts, starter code, files and running in place. It also works without them.

import { CodeDrafts } from "./code-drafts.js";
import { createEditor } from "./code-editor.js";
import { languageOf, readSource } from "./code-file.js";
import { resumeTrial, runTrial } from "./code-trial.js";
import { renewKey } from "./drafts.js";
import { recall, remember } from "./storage.js";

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
  const runners = [...form.querySelectorAll("button")].filter((button) => button.matches("#run, #rerun"));
  const trial = part("#trial", HTMLElement);

  const drafts = new CodeDrafts(form, language, source);
  source.closest(".field")?.before(drafts.element);
  const editor = createEditor(source, language.value, form.dataset.editor);
  drafts.show = editor.open;

  if (input.value === input.defaultValue) input.value = recall(drafts.key("input")) ?? input.value;
  input.addEventListener("input", () => remember(drafts.key("input"), input.value));

  /** As an edit, so that undo also brings the code back. @param {string} text */
  function replaceCode(text) {
    drafts.setAsideFor(text);
    editor.replace(text);
    editor.focus();
  }

  part("#load-starter", HTMLElement).hidden = true;
  reset.hidden = false;
  reset.addEventListener("click", () => replaceCode(drafts.starter()));

  /** @type {HTMLElement | undefined} */
  let fileAlert;
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    fileAlert?.remove();
    try {
      const text = await readSource(file, part("[name=csrf]", HTMLInputElement).value);
      const fileLanguage = languageOf(file);
      if (fileLanguage && fileLanguage !== language.value && drafts.isOffered(fileLanguage)) drafts.openIn(fileLanguage);
      replaceCode(text);
    } catch (error) {
      fileAlert = alertOf(error);
      (picker.closest(".field") ?? picker).after(fileAlert);
    }
    // A file left chosen would be sent in place of later edits.
    picker.value = "";
  });

  /** @param {HTMLButtonElement} button */
  function runInPlace(button) {
    button.addEventListener("click", async (event) => {
      event.preventDefault();
      if (runners.some((runner) => runner.hasAttribute("aria-disabled"))) return;
      // Not `disabled`, which would drop the keyboard's focus.
      button.setAttribute("aria-disabled", "true");
      const fields = new FormData(form);
      if (button.name) fields.set(button.name, button.value);
      try {
        await runTrial(button.formAction, fields, trial);
        renewKey(form);
      } catch (error) {
        trial.replaceChildren(alertOf(error));
      }
      button.removeAttribute("aria-disabled");
      trial.scrollIntoView({ block: "nearest" });
    });
  }
  runners.forEach(runInPlace);
  // A finished trial may have made way for newer ones, which is no news.
  resumeTrial(trial).catch((error) => trial.querySelector("[data-waiting]")?.replaceWith(alertOf(error)));

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit(part("#submit-code", HTMLButtonElement));
  });
}

const form = document.getElementById("code-form");
if (form instanceof HTMLFormElement) enliven(form);
