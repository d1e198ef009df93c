// Follows a verification in place, and loads its report once there is one.

const POLL_MS = 1000;

async function poll() {
  const reply = await fetch(location.pathname).catch(() => null);
  if (reply) {
    const latest = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("verifying");
    if (!latest) return location.reload();
    document.getElementById("verifying")?.replaceWith(latest);
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);

export {};
