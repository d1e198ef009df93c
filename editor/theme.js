// The editor's look. The colours are the page's own variables, which reach into a shadow root and follow light and dark.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tokens = HighlightStyle.define([
  { tag: [tags.keyword, tags.standard(tags.typeName), tags.processingInstruction], color: "var(--code-keyword)" },
  { tag: [tags.typeName, tags.className], color: "var(--code-type)" },
  { tag: [tags.string, tags.regexp], color: "var(--code-string)" },
  { tag: [tags.literal, tags.null], color: "var(--code-literal)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.macroName], color: "var(--code-name)" },
  { tag: tags.comment, color: "var(--code-comment)" },
]);

const frame = EditorView.theme({
  "&": { height: "100%", color: "var(--ink)" },
  // The host element draws the focus ring.
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-gutters": { border: "none", background: "var(--wash)", color: "var(--muted)" },
  ".cm-activeLine": { background: "var(--code-active-line)" },
  ".cm-activeLineGutter": { background: "none", color: "var(--ink)" },
  ".cm-cursor, .cm-dropCursor": { borderLeftColor: "var(--ink)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--code-selection)",
  },
  ".cm-selectionMatch, .cm-searchMatch, &.cm-focused .cm-matchingBracket": {
    background: "none",
    outline: "1px solid var(--edge)",
  },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-panels, .cm-tooltip, .cm-foldPlaceholder": {
    borderColor: "var(--line)",
    background: "var(--wash)",
    color: "var(--ink)",
  },
  ".cm-textfield, .cm-button": { borderColor: "var(--edge)", background: "var(--card)", color: "var(--ink)" },
  ".cm-panel.cm-search [name=close]": { color: "var(--ink)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
});

export const theme = [frame, syntaxHighlighting(tokens)];
