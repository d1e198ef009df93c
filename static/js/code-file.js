// Reads a chosen source file. The server decodes it, as it does when the form is sent without scripts.

import { request } from "./code-request.js";

const MAX_SOURCE_KIB = 256;

/** @type {Record<string, string[]>} */
const EXTENSIONS = {
  c: ["c"],
  cpp: ["cpp", "cc", "cxx", "c++"],
  java: ["java"],
  python: ["py"],
  rust: ["rs"],
  javascript: ["js", "mjs", "cjs"],
};

/** @param {File} file */
export function languageOf(file) {
  const extension = file.name.toLowerCase().split(".").pop() ?? "";
  return Object.keys(EXTENSIONS).find((language) => EXTENSIONS[language].includes(extension));
}

/** The file's text, or an error whose message is for the learner. @param {File} file @param {string} csrf */
export async function readSource(file, csrf) {
  const tooLarge = new Error(`${file.name} is too large: source may be at most ${MAX_SOURCE_KIB} KiB.`);
  // UTF-16 takes twice the room of the text that is sent.
  if (file.size > 2 * MAX_SOURCE_KIB * 1024 + 2) throw tooLarge;
  const body = new FormData();
  body.set("csrf", csrf);
  body.set("file", file);
  const response = await request("/file-text", { method: "POST", body });
  const text = (await response.text()).replace(/\r\n?/g, "\n");
  if (new Blob([text]).size > MAX_SOURCE_KIB * 1024) throw tooLarge;
  if (!text.trim()) throw new Error(`${file.name} is empty. Save it and choose it again.`);
  return text;
}
