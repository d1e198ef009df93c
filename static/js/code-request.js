// Requests that the code form makes without leaving the page.

/**
 * The server's reply, or an error whose message is for the learner.
 * @param {string} address @param {RequestInit} [options]
 */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server could not be reached. Your code is still here; try again.");
  });
  if (new URL(response.url).pathname === "/login") throw new Error("Sign in to go on. Your code is still here.");
  if (response.ok) return response;
  const page = await pageOf(response);
  const refusal = page.querySelector("[role=alert]") ?? page.querySelector("main p");
  throw new Error(refusal?.textContent?.trim() || `The server answered with status ${response.status}. Try again.`);
}

/** @param {Response} response */
export async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
