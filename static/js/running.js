// Follows long work in place, and loads the page afresh once it is done.

const POLL_MS = 1000;

async function poll() {
  const reply = await fetch(location.pathname).catch(() => null);
  if (reply) {
    const latest = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("running");
    if (!latest) return location.reload();
    document.getElementById("running")?.replaceWith(latest);
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);

export {};
