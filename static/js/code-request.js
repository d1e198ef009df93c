// Requests that the code form makes without leaving the page.

/**
 * The server's reply, or an error whose message is for the learner.
 * @param {string} address @param {RequestInit} [options]
 */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server could not be reached. Your code is still here; try again.");
  });
  const path = new URL(response.url).pathname;
  if (response.ok && path !== "/login") return response;
  const page = await pageOf(response);
  // A file is refused with 403 only for an old CSRF token.
  if (path === "/login" || page.querySelector("#resume, #resend") || (path === "/file-text" && response.status === 403)) {
    throw new Error("Your session has ended since you opened this page. Copy your code, and reload the page to go on.");
  }
  const refusal = page.querySelector("[role=alert]") ?? page.querySelector("main p");
  throw new Error(refusal?.textContent?.trim() || `The server answered with status ${response.status}. Try again.`);
}

/** @param {Response} response */
export async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
