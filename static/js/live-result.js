// Shows how far the judging has come, the verdict as soon as there is one, then its explanation, and then suspect lines.

const PAUSE_AFTER_REFUSAL_MS = 2000;

const explaining = document.getElementById("explaining");
/** Whether the page has all but the suspect lines. */
let isExplained = explaining?.hasAttribute("data-repairing") ?? false;
/** Whether it has said that they may follow. */
let awaitsLines = isExplained;
/** One filling at a time, so that an older page never lands on a newer. */
let filling = Promise.resolve();
/** @type {EventSource | undefined} */
let events;

/** @param {MessageEvent<string>} event */
function showStage(event) {
  const stage = document.getElementById("stage");
  if (stage) stage.textContent = event.data;
}

/**
 * Brings parts of the page up to date in place, so that the reader keeps their place and a comment that they are typing.
 * @param {HTMLElement} notice
 * @param {string[]} ids
 */
async function fillIn(notice, ids) {
  const html = await fetch(location.pathname).then((reply) => reply.text(), String);
  const page = new DOMParser().parseFromString(html, "text/html");
  // A rejudge may have replaced the verdict meanwhile, or staff may have changed what it shows.
  /** @param {Document} shown */
  const outline = (shown) => `${shown.title} ${shown.getElementById("withheld")?.textContent}`;
  if (!page.getElementById("report") || outline(page) !== outline(document)) return location.reload();
  for (const id of ids) {
    const part = page.getElementById(id);
    if (part && !part.isEqualNode(document.getElementById(id))) document.getElementById(id)?.replaceWith(part);
  }
  const news = page.getElementById("explaining");
  // A parsed page runs no scripts, so what it says to a reader without them is markup there.
  news?.querySelector("noscript")?.remove();
  awaitsLines ||= news?.hasAttribute("data-repairing") ?? false;
  if (news) return notice.replaceChildren(...news.childNodes);
  const lines = document.querySelector("#suspect-place h2")?.textContent;
  if (!lines && awaitsLines) return notice.replaceChildren("The judge found no small edit that mends this program.");
  notice.textContent = lines ? `The report is complete. ${lines}.` : "The report is complete.";
  notice.className = "visually-hidden";
}

/** Shows what has been stored since the page was made. */
function catchUp() {
  if (!explaining) return location.reload();
  // The lines come while the explanation is being read, so they replace nothing else of it.
  const ids = [isExplained ? "suspect-place" : "report", "staff-notes", "program"];
  isExplained = true;
  filling = filling.then(() => fillIn(explaining, ids));
}

/** A browser has six connections for a site, so a tab that is out of sight gives its own up. */
function connect() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`${location.pathname}/events`);
  events.addEventListener("stage", showStage);
  events.addEventListener("explaining", (event) => {
    if (explaining) showStage(event);
    else finish();
  });
  events.addEventListener("repairing", (event) => {
    if (!explaining) return finish();
    if (!isExplained) catchUp();
    filling = filling.then(() => showStage(event));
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
  catchUp();
}

document.addEventListener("visibilitychange", connect);
connect();

// Tells the type checker that this is a module, with a scope of its own.
export {};
