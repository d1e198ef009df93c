// Shows how far the judging has come, and the result as soon as there is one.

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
const events = new EventSource(`${location.pathname}/events`);

events.addEventListener("stage", (event) => {
  stage.textContent = event.data;
});
events.addEventListener("done", () => {
  events.close();
  location.reload();
});
