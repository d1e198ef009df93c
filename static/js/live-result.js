// Shows how far the judging has come, the verdict as soon as there is one, and then its explanation.

const PAUSE_AFTER_REFUSAL_MS = 2000;

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
const explaining = document.getElementById("explaining");
/** @type {EventSource | undefined} */
let events;

/**
 * Adds the explanation in place, so that the reader keeps their place and a comment that they are typing.
 * @param {HTMLElement} notice
 */
async function fillIn(notice) {
  const html = await fetch(location.pathname).then((reply) => reply.text(), String);
  const page = new DOMParser().parseFromString(html, "text/html");
  const report = page.getElementById("report");
  // A rejudge may have replaced the verdict meanwhile, or staff may have changed what it shows.
  /** @param {Document} shown */
  const outline = (shown) => `${shown.title} ${shown.getElementById("withheld")?.textContent}`;
  if (!report || outline(page) !== outline(document)) return location.reload();
  document.getElementById("report")?.replaceWith(report);
  notice.textContent = "The report is complete.";
  notice.className = "visually-hidden";
}

/** A browser has six connections for a site, so a tab that is out of sight gives its own up. */
function connect() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`${location.pathname}/events`);
  events.addEventListener("stage", (event) => {
    stage.textContent = event.data;
  });
  events.addEventListener("explaining", (event) => {
    if (explaining) stage.textContent = event.data;
    else finish();
  });
  events.addEventListener("done", finish);
  // The browser reconnects by itself unless it is refused, as it is once the session has ended.
  events.addEventListener("error", () => {
    if (events?.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), PAUSE_AFTER_REFUSAL_MS);
  });
}

function finish() {
  events?.close();
  document.removeEventListener("visibilitychange", connect);
  if (explaining) fillIn(explaining);
  else location.reload();
}

document.addEventListener("visibilitychange", connect);
connect();

// Tells the type checker that this is a module, with a scope of its own.
export {};
