// Opens a hint in place, so that whatever is typed in the form beside it stays.

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<Element | null>} the hints as they stand once the form is sent, or null if it failed
 */
async function send(form) {
  try {
    const reply = await fetch(form.action, { method: "POST", body: new FormData(form) });
    return new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#hints");
  } catch {
    return null;
  }
}

const hints = document.querySelector("#hints");

hints?.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  const fresh = await send(form);
  // The second press of a double click finds its form already replaced.
  if (!form.isConnected) return;
  if (!fresh) return Object.assign(form, { target: "" }).submit();
  hints.replaceChildren(...fresh.children);
  /** @type {HTMLElement | null} */ (hints.querySelector(".opened-hint:last-of-type"))?.focus();
});
