// "Run on my input" without leaving the page: asks for the pages that a browser without scripts would load.

import { pageOf, request } from "./code-request.js";

const POLL_PAUSE_MS = 250;

/**
 * Shows the trial's progress and result in `panel`, or throws an error whose message is for the learner.
 * @param {string} action @param {FormData} body @param {HTMLElement} panel
 */
export async function runTrial(action, body, panel) {
  panel.replaceChildren(Object.assign(document.createElement("p"), { className: "muted", textContent: "Running…" }));
  await follow(await fetchTrial(action, { method: "POST", body }), panel);
}

/**
 * Takes up the trial that was shown before the learner left the page, or one that the page was sent with, still running.
 * @param {HTMLElement} panel
 */
export async function resumeTrial(panel) {
  const address = history.state?.trial ?? (panel.querySelector("[data-waiting]") && location.href);
  if (address) await follow(await fetchTrial(address), panel);
}

/** @param {{trial: HTMLElement, url: string}} first @param {HTMLElement} panel */
async function follow(first, panel) {
  let { trial, url } = first;
  history.replaceState({ ...history.state, trial: url }, "");
  while (trial.querySelector("[data-waiting]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE_MS));
    ({ trial, url } = await fetchTrial(url));
  }
  // A newer trial may have begun meanwhile.
  if (history.state?.trial === first.url) panel.replaceChildren(...trial.childNodes);
}

/** @param {string} address @param {RequestInit} [options] */
async function fetchTrial(address, options) {
  const response = await request(address, options);
  const trial = (await pageOf(response)).getElementById("trial");
  if (!trial) throw new Error("The server's reply holds no result. Try again.");
  return { trial, url: response.url };
}
