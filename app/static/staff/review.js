// Single keys for the review queue. They work only while the focus is in its form.

const form = document.querySelector("form.review");

form.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // A key that is held down must not accept covers that nobody has seen.
  if (event.repeat && !event.key.startsWith("Arrow") && event.key !== "Tab") return event.preventDefault();
  const key = event.key.toLowerCase();
  const candidate = form.querySelectorAll("[type=radio]")[Number(key) - 1];
  if (candidate) {
    candidate.checked = true;
    form.requestSubmit();
  } else if (key === "u") {
    document.querySelector(".message button")?.click();
  } else {
    [...form.querySelectorAll("[data-key]")].find((link) => link.dataset.key === key)?.click();
  }
});
form.querySelector(":checked").focus({ preventScroll: true });
