// Writing that something else took the place of. It stays on offer above its form until it is forgotten.

import { recall, remember } from "./storage.js";

/** @typedef {{ at: number, label: string, content: string, preview: string }} Version */

const MOST_VERSIONS = 5;
const LONGEST_PREVIEW = 4000;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * A line of text with small buttons.
 * @param {string} text
 * @param {Record<string, () => void>} actions by their labels
 */
export function note(text, actions) {
  const line = Object.assign(document.createElement("div"), { className: "aside draft-note", textContent: text });
  for (const [textContent, onclick] of Object.entries(actions)) {
    line.append(" ", Object.assign(document.createElement("button"), { type: "button", className: "link", textContent, onclick }));
  }
  return line;
}

export class Versions {
  element = Object.assign(document.createElement("div"), { className: "draft-versions" });

  /**
   * @param {string} key
   * @param {(content: string) => void} bringBack Must set aside whatever it replaces.
   */
  constructor(key, bringBack) {
    this.key = key;
    this.bringBack = bringBack;
    this.element.setAttribute("aria-live", "polite");
    this.#show();
  }

  /** @param {string} label Starts a sentence. @param {string} content @param {string} text What the reader typed. */
  setAside(label, content, text) {
    const version = { at: Date.now(), label, content, preview: text.slice(0, LONGEST_PREVIEW) };
    this.#store([version, ...this.#without(content)].slice(0, MOST_VERSIONS));
  }

  /** @param {string} content */
  forget(content) {
    this.#store(this.#without(content));
  }

  /** @returns {Version[]} */
  #all() {
    return JSON.parse(recall(this.key) ?? "[]");
  }

  /** @param {string} content */
  #without(content) {
    return this.#all().filter((version) => version.content !== content);
  }

  /** @param {Version[]} versions */
  #store(versions) {
    remember(this.key, versions.length > 0 ? JSON.stringify(versions) : null);
    this.#show();
  }

  #show() {
    const lines = this.#all().map(({ at, label, content, preview }) => {
      const forget = () => this.forget(content);
      const bringBack = () => {
        forget();
        this.bringBack(content);
      };
      const line = note(`${label} was set aside on ${clock.format(at)}.`, { "Bring it back": bringBack, "Forget it": forget });
      const fold = document.createElement("details");
      fold.append(Object.assign(document.createElement("summary"), { textContent: "Show it" }));
      fold.append(Object.assign(document.createElement("pre"), { className: "wrapped", tabIndex: 0, textContent: preview }));
      line.append(fold);
      return line;
    });
    this.element.replaceChildren(...lines);
  }
}
