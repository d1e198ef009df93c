// Keeps a contest's page current: the countdown, the jury's newest words, and every element marked `data-live`.

/** @typedef {{ stage: string, label: string, until: string | null, frozen: boolean, now: string }} Clock */
/** @typedef {{ version: string, notice: string | null, notice_id: string | null }} News */
/** @typedef {"board" | "news"} Topic */

const JITTER_MS = 700;
const RETRY_MS = 5000;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
/** Everyone is told at once, and should not all ask at once. */
const jitter = () => pause(Math.random() * JITTER_MS);

const bar = byId("contest-bar");
const notice = byId("contest-notice");

// The countdown. It runs on the time since the server last spoke, so the device's own clock may be wrong.

/** @type {number | null} */
let deadline = null;
/** @type {Clock | null} */
let lastClock = null;

function tick() {
  let text = "";
  if (deadline !== null) {
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    /** @param {number} value */
    const padded = (value) => String(Math.floor(value) % 60).padStart(2, "0");
    const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)} d ` : "";
    text = `${days}${Math.floor(seconds / 3600) % 24}:${padded(seconds / 60)}:${padded(seconds)}`;
  }
  setText(byId("contest-countdown"), text);
}

/**
 * Screen readers speak again even when the same words are written.
 * @param {Element} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Clock} clock */
function showClock(clock) {
  deadline = clock.until === null ? null : performance.now() + Date.parse(clock.until) - Date.parse(clock.now);
  if (!lastClock) setInterval(tick, 250);
  else if (lastClock.stage !== clock.stage || lastClock.frozen !== clock.frozen) refresh("board");
  lastClock = clock;
  tick();
  setText(byId("contest-stage"), clock.label);
  byId("contest-frozen").hidden = !clock.frozen;
  if (bar.dataset.stage === "upcoming" && clock.stage !== "upcoming") reloadForProblems();
  bar.dataset.stage = clock.stage;
}

async function reloadForProblems() {
  await jitter();
  // A refused form holds writing too, and reloading it would post it again.
  if (!hasEdits(document.body) && !document.querySelector("[role=alert]")) location.reload();
}

/** @param {Element} within */
function hasEdits(within) {
  const fields = [...within.querySelectorAll("textarea"), ...within.querySelectorAll("input")];
  return fields.some((field) => !["checkbox", "radio"].includes(field.type) && field.value !== field.defaultValue);
}

// The notice.

const dismissedKey = `dismissed ${bar.dataset.contest}`;
/** @type {string | null} */
let shownNoticeId = null;

/** @param {News} news */
function showNews(news) {
  let dismissed = null;
  try {
    if (news.notice === null) localStorage.removeItem(dismissedKey);
    dismissed = localStorage.getItem(dismissedKey);
  } catch {
    // Without storage, a dismissed notice returns on the next page.
  }
  notice.hidden = news.notice === null || news.notice_id === dismissed;
  // Written even if the words are the same, so that screen readers speak a repeated announcement.
  if (news.notice_id !== shownNoticeId) notice.children[0].textContent = news.notice;
  else setText(notice.children[0], news.notice ?? "");
  shownNoticeId = news.notice_id;
  noteVersion("news", news.version);
}

notice.querySelector("button")?.addEventListener("click", () => {
  notice.hidden = true;
  bar.querySelector("a")?.focus();
  try {
    localStorage.setItem(dismissedKey, shownNoticeId ?? "");
  } catch {
    // As above.
  }
});

// The session. Without it the server answers as to a visitor, whose view must not take the place of the reader's.

let isSignedOut = false;

/** @param {boolean} value */
function setSignedOut(value) {
  if (value === isSignedOut) return;
  isSignedOut = value;
  byId("contest-signed-out").hidden = !value;
  document.querySelector(".masthead-account")?.toggleAttribute("hidden", value);
  if (value) return;
  refresh("board");
  refresh("news");
}

// Live elements.

/** @param {Topic} topic */
const liveElements = (topic) => [...document.querySelectorAll(`[data-live="${topic}"]`)];
/** @param {Topic} topic */
const initially = (topic) => ({ version: liveElements(topic)[0]?.getAttribute("data-version"), stale: false, busy: false });
const topics = { board: initially("board"), news: initially("news") };

/**
 * @param {Topic} topic
 * @param {string} version
 */
function noteVersion(topic, version) {
  if (topics[topic].version !== version) refresh(topic);
  topics[topic].version = version;
}

/**
 * One fetch at a time, and one more if anything changed meanwhile.
 * @param {Topic} topic
 */
async function refresh(topic) {
  const state = topics[topic];
  state.stale = true;
  if (state.busy) return;
  state.busy = true;
  while (state.stale) {
    await jitter();
    state.stale = false;
    try {
      await Promise.all(liveElements(topic).map(refetch));
    } catch {
      state.stale = true;
      await pause(RETRY_MS);
    }
  }
  state.busy = false;
}

/** @param {Element} shown */
async function refetch(shown) {
  const response = await fetch(shown.getAttribute("data-source") ?? location.href);
  if (response.status >= 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById(shown.id);
  if (!fresh) return;
  if (bar.dataset.user && page.getElementById(bar.id)?.dataset.user !== bar.dataset.user) {
    setSignedOut(true);
    if (!shown.hasAttribute("data-public")) return;
  }
  for (const time of fresh.querySelectorAll("time")) {
    time.title = time.textContent ?? "";
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
  keepQuestionsOpen(shown, fresh);
  if (!withoutFormKeys(fresh).isEqualNode(withoutFormKeys(shown))) swap(shown, fresh);
}

/**
 * A form has a new `once` key each time that it is rendered.
 * @param {Element} region
 */
function withoutFormKeys(region) {
  const copy = /** @type {Element} */ (region.cloneNode(true));
  for (const key of copy.querySelectorAll("input[name=once]")) key.remove();
  return copy;
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function keepQuestionsOpen(shown, fresh) {
  /** @param {Element} question */
  const identify = (question) => `${question.closest("form")?.getAttribute("action")} ${question.firstElementChild?.textContent}`;
  const open = [...shown.querySelectorAll("details.confirm[open]")].map(identify);
  for (const question of fresh.querySelectorAll("details.confirm")) question.toggleAttribute("open", open.includes(identify(question)));
}

/**
 * Keeps what the reader is in the middle of: a draft, the focus, and how far a table is scrolled.
 * @param {Element} shown
 * @param {HTMLElement} fresh
 */
function swap(shown, fresh) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const hadFocus = shown.contains(focused);
  const scrolled = [...shown.querySelectorAll(".scroll")].map((region) => region.scrollLeft);
  const drafts = [...shown.querySelectorAll("details[id][open]")].filter(
    (draft) => draft.hasAttribute("data-keep") || draft.contains(focused) || hasEdits(draft),
  );
  // For someone who has left the jury, the fresh list has no place for a half-written answer.
  if (drafts.some((draft) => hasEdits(draft) && !fresh.querySelector(`#${CSS.escape(draft.id)}`))) return;
  shown.replaceWith(fresh);
  for (const draft of drafts) document.getElementById(draft.id)?.replaceWith(draft);
  fresh.querySelectorAll(".scroll").forEach((region, index) => region.scrollTo(scrolled[index] ?? 0, 0));
  if (hadFocus) (focused.isConnected ? focused : counterpart(focused, fresh))?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} gone
 * @param {HTMLElement} within
 */
function counterpart(gone, within) {
  const alike = /** @type {HTMLElement[]} */ ([...within.querySelectorAll(gone.localName)]);
  if (gone.matches(".scroll")) return alike.find((element) => element.matches(".scroll"));
  return alike.find((element) => (gone.id ? element.id === gone.id : element.textContent === gone.textContent));
}

// The stream. A browser has six connections for a site, so a tab that is out of sight gives its own up.

/** @type {EventSource | null} */
let events = null;

/** @param {string | undefined} user For whom the stream is to be, or else for whoever is there. */
function connect(user) {
  events?.close();
  if (document.hidden) return;
  const source = (events = new EventSource(`${bar.dataset.contest}/events${user ? `?user=${user}` : ""}`));
  source.addEventListener("signed_out", () => {
    setSignedOut(true);
    if (document.querySelector("[data-public]")) connect(undefined);
  });
  source.addEventListener("clock", (event) => showClock(JSON.parse(event.data)));
  source.addEventListener("board", (event) => noteVersion("board", event.data));
  source.addEventListener("news", (event) => showNews(JSON.parse(event.data)));
  source.addEventListener("ready", (event) => {
    const { board, news } = JSON.parse(event.data);
    byId("contest-offline").hidden = true;
    if (user) setSignedOut(false);
    noteVersion("board", board);
    showNews(news);
  });
  source.addEventListener("error", async () => {
    byId("contest-offline").hidden = isSignedOut;
    // The browser tries again by itself, unless the reply was an error such as a proxy's 502.
    if (source.readyState !== EventSource.CLOSED) return;
    await pause(RETRY_MS);
    if (events === source) connect(bar.dataset.user);
  });
}

document.addEventListener("visibilitychange", () => connect(bar.dataset.user));
connect(bar.dataset.user);

// Tells the type checker that this is a module, with a scope of its own.
export {};
