// Keeps what a signed-in user types into any form, until the server says that the form took effect.
//
// A draft belongs to a user and a form's address; `data-draft` tells apart forms that share one. A form with a password
// has none, nor has anything inside `data-no-draft`. Only changed fields are kept, each with the value that it was changed from, so that
// an old draft is offered and not restored once the saved text has moved on.

import { keysFrom, recall, remember } from "./storage.js";
import { Versions, note } from "./versions.js";

/**
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
 * @typedef {{ value: string, from: string, sent?: string }} Change
 * @typedef {{ at: number, changes: Record<string, Change>, sentAs?: string }} Stored
 */

const LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;
const NOT_TYPED = ["hidden", "file", "password", "submit", "button"];
const user = document.body.dataset.user ?? "";

/** @param {Field} field @returns {field is HTMLInputElement & {type: "radio" | "checkbox"}} */
const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
/** @param {Field} field */
const valueOf = (field) => (isTicked(field) ? String(field.checked) : field.value);

/** @param {Field} field */
function defaultOf(field) {
  if (field instanceof HTMLSelectElement) {
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
  }
  return isTicked(field) ? String(field.defaultChecked) : field.defaultValue;
}

/** @param {Field} field @param {string} value */
function setValue(field, value) {
  if (isTicked(field)) field.checked = value === "true";
  else field.value = value;
  // What comes back must not be sent unseen.
  if (value !== defaultOf(field)) field.closest("details.shelf")?.setAttribute("open", "");
}

/** By an id that is the same on the next visit. @param {HTMLFormElement} form */
function fieldsOf(form) {
  /** @type {Map<string, Field>} */
  const fields = new Map();
  for (const field of /** @type {Field[]} */ ([...form.querySelectorAll("input, textarea, select")])) {
    if (!field.name || NOT_TYPED.includes(field.type) || field.matches("[readonly], [data-no-draft] *")) continue;
    let id = isTicked(field) ? `${field.name}=${field.value}` : field.name;
    while (fields.has(id)) id += "+";
    fields.set(id, field);
  }
  return fields;
}

/** Gives the form a new key, so that sending it is no repeat. @param {HTMLFormElement} form */
export function renewKey(form) {
  const key = form.querySelector("input[name=once]");
  const random = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16)).join("-");
  if (key instanceof HTMLInputElement) key.value = `${key.value.split(".")[0]}.${random}`;
}

class Draft {
  /** What this page last read or wrote. Anything else in storage is another tab's. @type {string | null} */
  #seen = null;
  /** @type {Record<string, Change>} */
  #changes = {};
  /** @type {HTMLElement | undefined} */
  #restoredNote;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.fields = fieldsOf(form);
    // A field named "action" would hide the form's own property.
    const path = new URL(form.getAttribute("action") ?? "", location.href).pathname;
    const name = `${user}${path}/${form.dataset.draft ?? [...this.fields.values()][0].name}`;
    this.key = `form/${name}`;
    this.versions = new Versions(`versions/${name}`, (content) => this.#replace(JSON.parse(content)));
    // Every form has this field, below any heading of its own.
    form.querySelector("[name=once]")?.after(this.versions.element);
    this.#open();
  }

  #open() {
    this.#seen = recall(this.key);
    if (this.#seen !== null) {
      const { changes } = /** @type {Stored} */ (JSON.parse(this.#seen));
      const fits = Object.entries(changes).every(([id, { value, from, sent }]) => {
        const field = this.fields.get(id);
        return field && [value, from, sent].includes(defaultOf(field));
      });
      // A form for something new has no saved text to move on, only defaults such as the time.
      if ((fits || this.key.includes("/new/")) && !this.#isEdited()) return this.#restore(changes);
      this.#setAside(changes);
    }
    // On a slow link, typing starts before this script does.
    this.save();
  }

  #isEdited() {
    return [...this.fields.values()].some((field) => valueOf(field) !== defaultOf(field));
  }

  /** @param {Record<string, Change>} changes */
  #restore(changes) {
    this.#changes = changes;
    this.#fill(changes);
    // After a preview or a refusal the server has filled the form in itself.
    if (!this.#isEdited()) return;
    this.#restoredNote = note("What you typed here earlier is back. It has not been sent.", {
      "Start again": () => this.#replace({}),
    });
    this.versions.element.before(this.#restoredNote);
    this.form.closest("details")?.setAttribute("open", "");
  }

  /** @param {Record<string, Change>} changes */
  #fill(changes) {
    for (const [id, field] of this.fields) setValue(field, changes[id]?.value ?? defaultOf(field));
  }

  /** @param {Record<string, Change>} changes */
  #setAside(changes) {
    // The id of a ticked field holds its value.
    const texts = Object.entries(changes).filter(([id]) => !id.includes("=")).map(([, { value }]) => value);
    if (Object.keys(changes).length === 0) return;
    this.versions.setAside("Other text that you typed here", JSON.stringify(changes), texts.join("\n"));
  }

  /** @param {Record<string, Change>} changes */
  #replace(changes) {
    this.#setAside(this.#changes);
    this.#restoredNote?.remove();
    this.#fill(changes);
    this.save();
    [...this.fields.values()][0].focus();
  }

  /** @param {boolean} isSending */
  save(isSending = false) {
    const stored = recall(this.key);
    if (stored !== null && stored !== this.#seen) this.#setAside(JSON.parse(stored).changes);
    for (const [id, field] of this.fields) {
      const value = valueOf(field);
      const { from = defaultOf(field), sent = undefined } = this.#changes[id] ?? {};
      if (value === from && value === defaultOf(field)) delete this.#changes[id];
      else this.#changes[id] = { value, from, sent: isSending ? value : sent };
    }
    const sentAs = isSending ? String(new FormData(this.form).get("once")) : undefined;
    const isEmpty = Object.keys(this.#changes).length === 0;
    this.#seen = isEmpty ? null : JSON.stringify({ at: Date.now(), changes: this.#changes, sentAs });
    remember(this.key, this.#seen);
  }
}

/** @type {WeakMap<HTMLFormElement, Draft>} */
const drafts = new WeakMap();

/** @param {unknown} form */
function draftOf(form) {
  if (!(form instanceof HTMLFormElement) || !form.matches("[method=post]")) return undefined;
  const isTypedIn = [...fieldsOf(form).values()].some((field) => !isTicked(field) && !(field instanceof HTMLSelectElement));
  if (!isTypedIn || form.querySelector("[type=password]")) return undefined;
  if (!drafts.has(form)) drafts.set(form, new Draft(form));
  return drafts.get(form);
}

function dropSentAndOld() {
  const sentKey = document.cookie.match(/(?:^|; )counterplay_sent=([^;]+)/)?.[1];
  for (const key of keysFrom("form/")) {
    const { at, sentAs } = /** @type {Stored} */ (JSON.parse(recall(key) ?? "{}"));
    if ((sentAs && sentAs === sentKey) || at < Date.now() - LIFETIME_MS) remember(key, null);
  }
  for (const key of keysFrom("versions/")) {
    if (JSON.parse(recall(key) ?? "[]")[0]?.at < Date.now() - LIFETIME_MS) remember(key, null);
  }
}

dropSentAndOld();
remember("user", user);
// Back may bring a page out of the browser's memory, as it was when someone left it.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  if (recall("user") !== user) location.replace("/");
  for (const form of [...document.forms]) renewKey(form);
});

if (user) {
  for (const form of [...document.forms]) {
    // Or the browser would fill the form in on Back, for whoever is signed in by then.
    if (draftOf(form) || form.id === "code-form") form.setAttribute("autocomplete", "off");
  }
  // On the document, since live pages replace their forms.
  document.addEventListener("input", (event) => draftOf(/** @type {Field} */ (event.target).form)?.save());
  document.addEventListener("submit", (event) => draftOf(event.target)?.save(true));
  for (const link of document.querySelectorAll("a[data-beside-unsaved]")) link.removeAttribute("target");
}
