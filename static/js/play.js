// Plays a game without leaving the page. The server still draws every position; this swaps it in.

const FLIGHT_MS = 450;
const MOVES = "#board button[data-from]";
const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
let waiting = false;

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * Marks the coins that a move's button would take.
 * @param {EventTarget | null} target
 */
function preview(target) {
  const button = target instanceof Element ? target.closest(`${MOVES}:enabled`) : null;
  const { from, to } = button instanceof HTMLElement ? button.dataset : { from: 0, to: 0 };
  for (const coin of all(".felt [data-position]")) {
    const position = Number(coin.dataset.position);
    coin.classList.toggle("chosen", position >= Number(from) && position < Number(to));
  }
}

/** Where each coin is on the page, by its position in the row. */
function whereCoinsAre() {
  return new Map(all("#board [data-position]").map((coin) => [coin.dataset.position, {
    box: coin.getBoundingClientRect(),
    inPile: coin.closest(".pile") !== null,
  }]));
}

/**
 * Slides the coins that changed hands from where they were, the engine's after the learner's.
 * @param {ReturnType<typeof whereCoinsAre>} before
 */
function slideCoins(before) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const coin of all("#board [data-position]")) {
    const old = before.get(coin.dataset.position);
    if (!old || old.inPile === (coin.closest(".pile") !== null)) continue;
    const box = coin.getBoundingClientRect();
    const from = {
      transformOrigin: "0 0",
      transform: `translate(${old.box.x - box.x}px, ${old.box.y - box.y}px) scale(${old.box.height / box.height})`,
    };
    const delay = coin.closest(".second-pile") ? FLIGHT_MS : 0;
    coin.animate([from, { ...from, transform: "none" }], { duration: FLIGHT_MS, delay, easing: "ease-in-out", fill: "backwards" });
  }
}

/**
 * @param {Document} page
 * @param {HTMLElement} game
 */
function show(page, game) {
  const before = whereCoinsAre();
  const pressed = document.activeElement?.matches("button:focus-visible") ? document.activeElement.getAttribute("value") : null;
  document.title = page.title;
  document.getElementById("game")?.replaceWith(game);
  const moves = all(MOVES);
  if (moves.length === 0) {
    all("#game h1")[0]?.focus();
  } else {
    const again = all("#board button:enabled").find((button) => button.getAttribute("value") === pressed);
    (pressed ? again ?? moves[0] : all("#board")[0]).focus({ preventScroll: true });
    slideCoins(before);
  }
  announcer.textContent = all("#game [data-announce]").map((part) => part.textContent).join(" ");
}

/** @param {string} message */
function warn(message) {
  all("#game .alert")[0]?.remove();
  const alert = Object.assign(document.createElement("p"), { className: "alert", textContent: message });
  alert.setAttribute("role", "alert");
  all("#board")[0].before(alert);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} action
 */
async function send(form, action) {
  const body = new URLSearchParams({ action });
  for (const field of form.querySelectorAll("input")) body.set(field.name, field.value);
  const response = await fetch(location.pathname, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const game = page.getElementById("game");
  if (game) show(page, game);
  else if (response.redirected) location.assign(location.pathname);
  else warn(page.querySelector("main .alert")?.textContent ?? "The server refused that. Reload the page to go on.");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.id !== "board") return;
  event.preventDefault();
  if (waiting) return;
  waiting = true;
  try {
    await send(form, event.submitter?.getAttribute("value") ?? "");
  } catch {
    warn("The server could not be reached. Your game is kept, so try again.");
  } finally {
    waiting = false;
  }
});

// Keys act only while the board has the focus, so that they never fire by surprise.
document.addEventListener("keydown", (event) => {
  const focused = event.target;
  if (!(focused instanceof HTMLElement) || !focused.closest("#board")) return;
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const moves = all(MOVES);
  const shortcut = moves.find((button) => button.getAttribute("aria-keyshortcuts") === event.key);
  if (event.repeat && (shortcut || event.key === "Enter")) {
    event.preventDefault();
  } else if (shortcut) {
    event.preventDefault();
    shortcut.click();
  } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
    event.preventDefault();
    const [at, step] = [moves.indexOf(focused), event.key === "ArrowLeft" ? -1 : 1];
    moves.at(at < 0 ? (step < 0 ? 0 : -1) : Math.max(0, at + step))?.focus();
  }
});

document.addEventListener("pointerover", (event) => preview(event.target));
document.addEventListener("focusin", (event) => preview(event.target));
document.addEventListener("focusout", () => preview(null));

document.documentElement.classList.add("has-shortcuts");
if (all(MOVES).length > 0) all("#board")[0].focus({ preventScroll: true });
