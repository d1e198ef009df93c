// Small comforts on every page. Nothing depends on them.

import "./drafts.js";

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent ?? "";
  time.textContent = localTime.format(new Date(time.dateTime));
}

// On a phone a refused form can sit far below the top of the page.
document.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
