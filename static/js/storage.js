// The browser's local storage. It may be full or forbidden, and values then last as long as the page.

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key @returns {string | null} */
export function recall(key) {
  try {
    return unsaved.has(key) ? (unsaved.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string | null} value @returns {boolean} whether it will outlast the page */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, value);
    return value === null;
  }
}

/** @param {string} prefix */
export function keysFrom(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

// What could not be stored would go with the page, so the browser asks first. Sending a form loses nothing.
let isSending = false;
addEventListener("submit", (event) => (isSending = !event.defaultPrevented));
addEventListener("beforeunload", (event) => {
  const holdsWriting = [...unsaved].some(([key, value]) => value !== null && /^(draft|form)\//.test(key));
  if (holdsWriting && !isSending) event.preventDefault();
});
