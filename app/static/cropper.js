// Drawing a box on a page by mouse, touch or keyboard. The form's four numbers are the only state.

const cropper = document.querySelector(".cropper");
const box = cropper.querySelector(".crop-box");
const shade = cropper.querySelector(".shade");
const form = document.querySelector("form.with-edges");
const smallest = Number(cropper.dataset.smallest);
const EDGES = ["left", "top", "right", "bottom"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const read = () => Object.fromEntries(EDGES.map((edge) => [edge, clamp(Number(form.elements[edge].value), 0, 100)]));

function draw() {
  const { left, top, right, bottom } = read();
  box.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  const hole = `${left}% ${top}%, ${right}% ${top}%, ${right}% ${bottom}%, ${left}% ${bottom}%, ${left}% ${top}%`;
  shade.style.clipPath = `polygon(evenodd, 0 0, 100% 0, 100% 100%, 0 100%, 0 0, ${hole})`;
}

function write(crop) {
  for (const edge of EDGES) form.elements[edge].value = Number(crop[edge].toFixed(2));
  draw();
}

function moved({ left, top, right, bottom }, dx, dy) {
  [dx, dy] = [clamp(dx, -left, 100 - right), clamp(dy, -top, 100 - bottom)];
  return { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy };
}

// An edge may be dragged past its opposite; the two then change places.
function resized(crop, edges, dx, dy) {
  const span = (low, high, change) => {
    const ends = [low, high].map((edge) => clamp(crop[edge] + (edges.includes(edge) ? change : 0), 0, 100));
    const start = Math.min(...ends, 100 - smallest);
    return { [low]: start, [high]: Math.max(...ends, start + smallest) };
  };
  return { ...span("left", "right", dx), ...span("top", "bottom", dy) };
}

cropper.addEventListener("pointerdown", (down) => {
  if (down.button || !down.isPrimary) return;
  const page = cropper.getBoundingClientRect();
  const place = (event) => [((event.clientX - page.x) / page.width) * 100, ((event.clientY - page.y) / page.height) * 100];
  const [x, y] = place(down);
  // A box that is nearly the whole page leaves no room to draw outside it, and has none to move in.
  const { left, top, right, bottom } = read();
  const fillsPage = (right - left) * (bottom - top) > 0.7 * 100 * 100;
  const fresh = !box.contains(down.target) || (fillsPage && !down.target.dataset.edges);
  const start = fresh ? { left: x, top: y, right: x, bottom: y } : read();
  const edges = fresh ? "right bottom" : down.target.dataset.edges;
  down.preventDefault();
  box.focus({ preventScroll: true });
  cropper.setPointerCapture(down.pointerId);
  cropper.onpointermove = (event) => {
    const [dx, dy] = [place(event)[0] - x, place(event)[1] - y];
    if (event.pointerId !== down.pointerId || (fresh && Math.hypot(dx, dy) < smallest)) return;
    write(edges ? resized(start, edges, dx, dy) : moved(start, dx, dy));
  };
});
cropper.addEventListener("lostpointercapture", (event) => {
  if (event.target === cropper) cropper.onpointermove = null;
});

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter") form.querySelector(".primary").click();
  if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  write(event.shiftKey ? resized(read(), "right bottom", ...ARROWS[event.key]) : moved(read(), ...ARROWS[event.key]));
});

const image = cropper.querySelector("img");
cropper.style.setProperty("--aspect", image.getAttribute("width") / image.getAttribute("height"));
form.addEventListener("input", draw);
box.hidden = shade.hidden = false;
draw();
