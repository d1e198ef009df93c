// Switches between the explorer's steps, all of which the server has drawn.

const STEP_MILLISECONDS = 1400;
/** Browsers limit how often the address may change, and a held key would pass that. */
const ADDRESS_DELAY_MILLISECONDS = 120;

/** @type {Record<string, string | undefined>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "next", PageUp: "back", PageDown: "next" };

/** @param {string} address @param {number} step */
function atStep(address, step) {
  const url = new URL(address);
  url.searchParams.set("step", String(step));
  return url.href;
}

/** Scrolls a wide table sideways, and never the page. @param {Element} scroller */
function revealCurrentCell(scroller) {
  const cell = [...scroller.querySelectorAll("g:not(.off) > .current")].at(-1)?.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  if (cell && (cell.left < view.left || cell.right + cell.width > view.right)) {
    scroller.scrollLeft += cell.left + cell.width / 2 - view.left - view.width / 2;
  }
}

/** Marks the parts of the input that the step's scene names. @param {Element} explorer */
function markInput(explorer) {
  const pairs = explorer.querySelector(".scene:not(.off)")?.getAttribute("data-marks") ?? "";
  const marks = Object.fromEntries(pairs.split(" ").map((pair) => pair.split(":")));
  for (const item of explorer.querySelectorAll("[data-item]")) {
    item.setAttribute("data-mark", marks[item.getAttribute("data-item") ?? ""] ?? "");
  }
}

/** @param {HTMLElement} explorer */
function enliven(explorer) {
  const slider = /** @type {HTMLInputElement} */ (explorer.querySelector("[type=range]"));
  const playButton = /** @type {HTMLButtonElement} */ (explorer.querySelector("[data-play]"));
  const announcer = /** @type {HTMLElement} */ (explorer.querySelector("[aria-live]"));
  const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (explorer.querySelectorAll("[data-go]"));
  const parts = /** @type {NodeListOf<HTMLElement>} */ (explorer.querySelectorAll("[data-from]"));
  const ownsPage = explorer.id === "explorer";
  const last = Number(slider.max);
  let step = Number(slider.defaultValue);
  let player = 0;
  let addressTimer = 0;
  // Someone who arrives at the finished table and presses Play wants to see it fill.
  let playsFromStart = step === Number(explorer.dataset.filled);

  /** @param {string} name */
  function destination(name) {
    return { start: 0, back: Math.max(step - 1, 0), next: Math.min(step + 1, last), end: last }[name] ?? step;
  }

  /** @param {number} wanted */
  function show(wanted) {
    step = wanted;
    playsFromStart = false;
    slider.value = String(step);
    for (const part of parts) {
      part.classList.toggle("off", step < Number(part.dataset.from) || step > Number(part.dataset.to));
    }
    for (const link of links) {
      const name = link.dataset.go ?? "";
      link.href = atStep(link.href, destination(name));
      if (name !== "here") link.setAttribute("aria-disabled", String(destination(name) === step));
    }
    markInput(explorer);
    const words = explorer.querySelectorAll(".scene:not(.off) p, .working:not(.off)");
    announcer.textContent = [...words].map((part) => part.textContent).join(" ");
    explorer.querySelectorAll(".scroll").forEach(revealCurrentCell);
    if (!ownsPage) return;
    clearTimeout(addressTimer);
    const record = () => history.replaceState(null, "", atStep(location.href, step));
    addressTimer = window.setTimeout(record, ADDRESS_DELAY_MILLISECONDS);
  }

  function pause() {
    clearInterval(player);
    player = 0;
    playButton.textContent = "Play";
  }

  function play() {
    show(playsFromStart || step === last ? 0 : step + 1);
    if (step === last) return;
    playButton.textContent = "Pause";
    player = window.setInterval(() => {
      show(step + 1);
      if (step === last) pause();
    }, STEP_MILLISECONDS);
  }

  /** @param {Event} event @param {string} name */
  function go(event, name) {
    if (event instanceof MouseEvent || event instanceof KeyboardEvent) {
      if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    }
    event.preventDefault();
    pause();
    show(destination(name));
  }

  for (const link of links) {
    const name = link.dataset.go ?? "";
    if (name !== "here") link.addEventListener("click", (event) => go(event, name));
  }
  slider.addEventListener("input", () => {
    pause();
    show(Number(slider.value));
  });
  playButton.addEventListener("click", () => (player ? pause() : play()));
  (ownsPage ? document.body : explorer).addEventListener("keydown", (event) => {
    const name = KEYS[event.key];
    const target = /** @type {Element} */ (event.target);
    const scrolls = target.matches(".scroll") && target.scrollWidth > target.clientWidth;
    // A presenter's remote sends Page Up and Page Down. Elsewhere they scroll the page.
    const isOurs = event.key.startsWith("Arrow") || explorer.classList.contains("projector");
    if (name && isOurs && !scrolls && !target.matches("input, textarea")) go(event, name);
  });

  playButton.hidden = false;
  explorer.querySelector("[data-jump]")?.remove();
  explorer.querySelectorAll(".scroll").forEach(revealCurrentCell);
}

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".explorer")).forEach(enliven);

const inputField = /** @type {HTMLTextAreaElement | null} */ (document.querySelector(".explore textarea"));
inputField?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  inputField.form?.requestSubmit();
});
