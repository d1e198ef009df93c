// The code form's drafts: one for each user, problem and language. They stay after a submission, as the place to go on from.

import { recall, remember } from "./storage.js";
import { Versions, note } from "./versions.js";

/** An edit that brings this much at once, and most of the text, is a pasted program. */
const SHORTEST_PASTE = 20;

/** How much of `after` is new. @param {string} before @param {string} after */
function insertedLength(before, after) {
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < shared && before.at(-1 - end) === after.at(-1 - end)) end++;
  return after.length - start - end;
}

export class CodeDrafts {
  element = document.createElement("div");
  /** Shows another text in the editor. @type {(text: string, language: string) => void} */
  show = () => {};
  #select;
  #source;
  #prefix;
  #usualLanguageKey;
  #versions;
  #offer = document.createElement("div");
  /** The language, text and stored draft as of the last save. */
  #last = { language: "", text: "", stored: /** @type {string | null} */ (null) };
  /** What was done to the text since its language was chosen. @type {"nothing" | "typed" | "pasted"} */
  #edited = "nothing";
  #beforePaste = "";
  /** An arrow key takes the text through every language on its way, and each gets its own draft back. */
  #isStepping = false;
  /** @type {{ draft: string | null } | null} */
  #passed = null;

  /** @param {HTMLFormElement} form @param {HTMLSelectElement} select @param {HTMLTextAreaElement} source */
  constructor(form, select, source) {
    this.#select = select;
    this.#source = source;
    this.#prefix = `draft/${form.dataset.draftKey}`;
    this.#usualLanguageKey = `language/${form.dataset.draftKey?.split("/")[0]}`;
    this.#versions = new Versions(`versions/${form.dataset.draftKey}`, (content) => {
      const { language, text } = JSON.parse(content);
      this.#open(this.isOffered(language) ? language : select.value, text);
    });
    this.element.append(this.#offer, this.#versions.element);

    // What the server put in the form wins, except on coming back to the page, when the draft holds later edits.
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const isReturn = ["reload", "back_forward"].includes(visit?.type) && recall(this.key("language"));
    const isTypedIn = source.value !== source.defaultValue;
    if (isTypedIn || ("restored" in form.dataset && !isReturn)) {
      this.#edited = isTypedIn ? "pasted" : "nothing";
      this.#setAside(select.value, this.#draft(select.value), source.value);
      this.#settle();
      this.#save();
    } else {
      // A problem that has no draft yet opens in the language last used.
      const usual = [recall(this.key("language")), recall(this.#usualLanguageKey)];
      select.value = usual.find((language) => this.isOffered(language)) ?? select.value;
      source.value = this.#draft(select.value);
      this.#settle();
    }
    source.addEventListener("input", () => this.#noteEdit());
    select.addEventListener("change", () => this.#changeLanguage());
    select.addEventListener("keydown", () => (this.#isStepping = true));
    for (const ending of ["blur", "pointerdown"]) {
      select.addEventListener(ending, () => {
        this.#isStepping = false;
        this.#passed = null;
      });
    }
  }

  /** @param {string} name */
  key(name) {
    return `${this.#prefix}/${name}`;
  }

  /** @param {string | null | undefined} language */
  isOffered(language) {
    return this.#option(language) !== undefined;
  }

  starter(language = this.#select.value) {
    return this.#option(language)?.dataset.starter ?? "";
  }

  /** Call it before the text is replaced with `next`. @param {string} next */
  setAsideFor(next) {
    this.#setAside(this.#select.value, this.#source.value, next);
  }

  /** Shows the draft in `language`. @param {string} language */
  openIn(language) {
    this.#open(language, this.#draft(language));
  }

  /** @param {string | null | undefined} language */
  #option(language) {
    return [...this.#select.options].find((option) => option.value === language);
  }

  /** @param {string} language */
  #draft(language) {
    return recall(this.key(language)) ?? this.starter(language);
  }

  /** @param {string} language @param {string} text @param {string} next */
  #setAside(language, text, next) {
    if (["", next.trim(), this.starter(language).trim()].includes(text.trim())) return;
    this.#versions.setAside(`Your earlier ${this.#option(language)?.text} code`, JSON.stringify({ language, text }), text);
  }

  /** @param {string} language @param {string} text */
  #open(language, text) {
    this.#setAside(language, this.#draft(language), text);
    this.#select.value = language;
    this.show(text, language);
    this.#edited = "nothing";
    this.#passed = null;
    this.#offer.replaceChildren();
    this.#settle();
    this.#save();
  }

  #changeLanguage() {
    const language = this.#select.value;
    const { language: left, text } = this.#last;
    const isWritten = !["", this.starter(left).trim()].includes(text.trim());
    const hasDraft = recall(this.key(language)) !== null;
    const passed = this.#passed;
    // People paste first and choose the language afterwards.
    if (isWritten && (passed || this.#edited === "pasted" || (this.#edited === "typed" && !hasDraft))) {
      if (passed) {
        remember(this.key(left), passed.draft);
        this.#versions.forget(JSON.stringify({ language: left, text: passed.draft }));
      } else if (this.#edited === "pasted") {
        this.#setAside(left, this.#beforePaste, text);
      }
      const draft = recall(this.key(language));
      this.#open(language, text);
      this.#passed = this.#isStepping ? { draft } : null;
      return;
    }
    this.openIn(language);
    if (!isWritten || text === this.#source.value) return;
    const kept = `Your code is kept under ${this.#option(left)?.text}.`;
    this.#offer.append(note(kept, { [`Use it as ${this.#option(language)?.text}`]: () => this.#open(language, text) }));
  }

  #noteEdit() {
    const text = this.#source.value;
    this.#passed = null;
    const inserted = insertedLength(this.#last.text, text);
    if (inserted >= SHORTEST_PASTE && inserted > text.length / 2) {
      this.#edited = "pasted";
      this.#beforePaste = this.#last.text;
    } else if (this.#edited === "nothing") {
      this.#edited = "typed";
    }
    const stored = recall(this.key(this.#select.value));
    // Another tab has written since this one did.
    if (stored !== null && stored !== this.#last.stored) this.#setAside(this.#select.value, stored, text);
    this.#save();
  }

  #save() {
    const language = this.#select.value;
    remember(this.key(language), this.#source.value === this.starter() ? null : this.#source.value);
    remember(this.key("language"), language);
    remember(this.#usualLanguageKey, language);
    this.#settle();
  }

  #settle() {
    const language = this.#select.value;
    this.#last = { language, text: this.#source.value, stored: recall(this.key(language)) };
  }
}
