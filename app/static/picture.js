// Copying a picture's citation. A site without HTTPS has no clipboard, so there the text is left selected.
const button = document.querySelector("[data-copy]");
const text = document.getElementById(button.dataset.copy);

button.addEventListener("click", async () => {
  getSelection().selectAllChildren(text);
  const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  button.nextElementSibling.textContent = copied ? "Copied." : "Selected: copy it from here.";
});
