// Single keys for the review queue. They work anywhere on its page, but where text is typed.

const form = document.querySelector("form.review");

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input:not([type=radio]), textarea")) return;
  // A key that is held down must not accept covers that nobody has seen.
  if (event.repeat && !event.key.startsWith("Arrow") && event.key !== "Tab") return event.preventDefault();
  const key = event.key.toLowerCase();
  const candidate = form?.querySelectorAll("[type=radio]")[Number(key) - 1];
  if (candidate) {
    candidate.checked = true;
    form.requestSubmit();
  } else if (key === "enter" && event.target === document.body) {
    form?.requestSubmit();
  } else if (key === "u") {
    document.querySelector("form.undo")?.requestSubmit();
  } else {
    [...document.querySelectorAll("[data-key]")].find((link) => link.dataset.key === key)?.click();
  }
});
form?.querySelector(":checked").focus({ preventScroll: true });
