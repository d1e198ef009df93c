// Previews a recurrence as it is typed, by asking for what the Preview button would show.

import { pageOf, request } from "./code-request.js";
// A draft is back in the form before the first preview.
import "./drafts.js";

const PAUSE_MS = 350;

const form = /** @type {HTMLFormElement} */ (document.getElementById("recurrence-form"));
const button = /** @type {HTMLButtonElement} */ (document.getElementById("show-preview"));
const fields = /** @type {(HTMLTextAreaElement | HTMLInputElement)[]} */ ([
  ...form.querySelectorAll("textarea, input[data-previewed]"),
]);
const [status, maths, runs] = ["status", "maths", "runs"].map(
  (name) => /** @type {HTMLElement} */ (document.getElementById(`preview-${name}`)),
);

const typed = () => JSON.stringify(fields.map((field) => field.value));
/** What the preview on the page is of. */
let shown = JSON.stringify(fields.map((field) => field.defaultValue));
let isWaiting = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** A part that the reply lacks, as while a line is half typed, stays as it was. @param {Document} reply */
function show(reply) {
  const hasTrouble = reply.querySelector(".trouble") !== null;
  for (const part of [status, maths, runs]) {
    const fresh = [...(reply.getElementById(part.id)?.children ?? [])];
    const isKept = hasTrouble && fresh.length === 0;
    part.classList.toggle("stale", isKept);
    if (isKept) continue;
    const wasOpen = part.querySelector("details")?.open;
    part.replaceChildren(...fresh);
    part.querySelector("details")?.toggleAttribute("open", wasOpen === true);
  }
}

/** One request is out at a time. A reply to older text is dropped, and the newest text is sent. */
async function refresh() {
  if (isWaiting) return;
  isWaiting = true;
  try {
    while (shown !== typed()) {
      const asked = typed();
      const body = new URLSearchParams({ alone: "1", csrf: String(new FormData(form).get("csrf")) });
      for (const field of fields) body.set(field.name, field.value);
      const reply = await pageOf(await request(button.formAction, { method: "POST", body }));
      if (asked !== typed()) continue;
      show(reply);
      shown = asked;
    }
  } catch (error) {
    shown = "";
    const textContent = /** @type {Error} */ (error).message;
    status.replaceChildren(Object.assign(document.createElement("p"), { className: "aside trouble", textContent }));
  } finally {
    isWaiting = false;
  }
}

// A click may bring another draft back, which is no input.
for (const kind of ["input", "click"]) {
  form.addEventListener(kind, () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
}
button.addEventListener("click", async (event) => {
  event.preventDefault();
  await refresh();
  status.scrollIntoView({ block: "nearest" });
});
refresh();
