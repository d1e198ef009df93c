// Shows how far the judging has come, and the result as soon as there is one.

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
/** @type {EventSource | undefined} */
let events;

/** A browser has six connections for a site, so a tab that is out of sight gives its own up. */
function connect() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`${location.pathname}/events`);
  events.addEventListener("stage", (event) => {
    stage.textContent = event.data;
  });
  events.addEventListener("done", () => {
    events?.close();
    location.reload();
  });
}

document.addEventListener("visibilitychange", connect);
connect();

// Tells the type checker that this is a module, with a scope of its own.
export {};
