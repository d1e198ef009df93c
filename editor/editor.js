// CodeMirror, behind the small interface that static/js/code-editor.js also gives a plain text area.

import { indentLess, indentMore } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { java } from "@codemirror/lang-java";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { rust } from "@codemirror/lang-rust";
import { indentUnit } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { theme } from "./theme.js";

/** @type {Record<string, (() => import("@codemirror/language").LanguageSupport) | undefined>} */
const LANGUAGES = { c: cpp, cpp, java, javascript, python, rust };

const keys = keymap.of([
  // CodeMirror lets Tab move the focus for a moment after Escape.
  { key: "Tab", run: indentMore, shift: indentLess },
  // The form submits on this key, so it must not also add a line.
  { key: "Mod-Enter", run: () => true },
  { key: "Ctrl-Enter", run: () => true },
]);

// Left to type over a selection itself, Chromium adds an inline style, which the Content-Security-Policy refuses.
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || !cancelable || from === to) return false;
    const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const isHandled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert));
    if (!isHandled) view.dispatch(insert());
    return true;
  },
});

/** @type {import("../static/js/code-editor.js").Mount} */
export function mount(host, { text, language, label, description, onChange }) {
  // In a shadow root CodeMirror adopts its style sheets. In the document it would add a <style>, which the
  // Content-Security-Policy forbids.
  const root = host.attachShadow({ mode: "open" });
  // ARIA references do not cross a shadow boundary, so the description is repeated inside.
  root.append(Object.assign(document.createElement("p"), { id: "keys", hidden: true, textContent: description }));

  /** @param {string} doc @param {string} languageId */
  const stateOf = (doc, languageId) =>
    EditorState.create({
      doc,
      extensions: [
        Prec.highest(keys),
        basicSetup,
        typingOverSelection,
        theme,
        LANGUAGES[languageId]?.() ?? [],
        indentUnit.of("    "),
        EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": "keys", tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
      ],
    });

  const view = new EditorView({ state: stateOf(text, language), parent: root, root });
  return {
    open: (doc, languageId) => view.setState(stateOf(doc, languageId)),
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    focus: () => view.focus(),
  };
}
