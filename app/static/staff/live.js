// Keeps an ingest's progress current while there is work under way.

const PAUSE = 1500;
let region = document.querySelector("[data-live]");

while (Number(region.dataset.live)) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  const reply = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (!reply?.ok) continue;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("[data-live]");
  if (!fresh) break; // signed out
  if (fresh.textContent === region.textContent) continue;
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.replaceWith(fresh);
  region = fresh;
  const same = (other) => other.textContent === focused.textContent;
  if (focused) [...region.querySelectorAll("a, button")].find(same)?.focus({ preventScroll: true });
}
