// Small comforts on every page. Nothing depends on them.

import "./drafts.js";

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent ?? "";
  time.textContent = localTime.format(new Date(time.dateTime));
}

// The address remembers which assignment was chosen, so that a reload does not send a draft to another.
document.getElementById("placement")?.addEventListener("change", ({ target }) => {
  const address = new URL(location.href);
  if (!(target instanceof HTMLInputElement) || !/^\/problems\/[^/]+(\/play)?$/.test(address.pathname)) return;
  address.searchParams.set("assignment", target.value);
  history.replaceState(null, "", address);
});

// On a phone a refused form can sit far below the top of the page.
document.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
