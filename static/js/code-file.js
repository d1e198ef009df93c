// Reads a source file as people save it.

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

/** The file's text, or an error whose message is for the learner. @param {File} file */
export async function readSource(file) {
  const tooLarge = new Error(`${file.name} is too large: source may be at most ${MAX_SOURCE_KIB} KiB.`);
  // UTF-16 takes twice the room of the text that is sent.
  if (file.size > 2 * MAX_SOURCE_KIB * 1024 + 2) throw tooLarge;
  const text = decode(new Uint8Array(await file.arrayBuffer())).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new Error(`${file.name} is not text. Choose the source file, not the built program.`);
  if (new Blob([text]).size > MAX_SOURCE_KIB * 1024) throw tooLarge;
  if (!text.trim()) throw new Error(`${file.name} is empty. Save it and choose it again.`);
  return text;
}

/** Each decoder drops its own byte-order mark. @param {Uint8Array} bytes */
function decode(bytes) {
  const [first, second] = bytes;
  // Source starts with an ASCII character, so UTF-16 without a mark has a zero in its first two bytes.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
