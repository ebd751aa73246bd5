// Keeps a run's page up to date while it runs.
"use strict";

// What the person has opened, closed or focused stays so.
function replaceRun(shown, fresh, toggled) {
  const focused = document.activeElement?.closest("[id]")?.id;
  for (const [id, open] of toggled) {
    fresh.querySelector(`#${CSS.escape(id)}`)?.toggleAttribute("open", open);
  }
  const hadFocus = shown.contains(document.activeElement);
  shown.replaceWith(fresh);
  const place = hadFocus && focused && document.getElementById(focused);
  if (place) (place.matches("details") ? place.querySelector("summary") : place).focus({ preventScroll: true });
}

async function followRun() {
  const toggled = new Map();
  document.addEventListener("click", ({ target }) => {
    const details = target.closest("summary")?.parentElement;
    if (details?.id) toggled.set(details.id, !details.open);
  });
  for (let shown; (shown = document.querySelector("[data-follow]")); ) {
    const answer = await fetch(shown.dataset.follow + location.search.replace("?", "&")).catch(() => null);
    if (answer?.status === 204) continue;
    const page = answer?.ok && (await answer.text().catch(() => ""));
    const fresh = page && new DOMParser().parseFromString(page, "text/html").querySelector("[data-run]");
    if (fresh) {
      replaceRun(shown, fresh, toggled);
    } else if (answer?.redirected || answer?.status === 404) {
      return location.reload();
    }
    await new Promise((resume) => setTimeout(resume, fresh ? 300 : 3000));
  }
}

followRun();
