// A page: deep zoom, and turning by the arrow keys.

const SERVICE_PATIENCE = 4000; // milliseconds
const MARGIN = 0.04; // round a picture, as a share of its sides

const frame = document.querySelector(".viewer");
const viewer = frame && zoomViewer(frame);

function zoomViewer(frame) {
  const stored = frame.querySelector("img");
  const element = frame.appendChild(document.createElement("div"));
  const viewer = OpenSeadragon({
    element,
    drawer: "canvas", // WebGL refuses images from other origins
    showNavigationControl: false,
    maxZoomPixelRatio: 3,
    visibilityRatio: 0.8,
    animationTime: matchMedia("(prefers-reduced-motion)").matches ? 0 : 0.6,
  });
  viewer.canvas.setAttribute("role", "application");
  viewer.canvas.setAttribute("aria-label", "Zoomable page. Plus and minus zoom.");
  viewer.canvas.removeAttribute("aria-hidden");

  let source;
  function show(which) {
    source = frame.dataset.source = which;
    viewer.open(which === "service" ? frame.dataset.info : { type: "image", url: stored.src });
  }
  function fallBack() {
    if (source === "service" && !frame.classList.contains("drawn")) show("stored");
  }
  setTimeout(fallBack, SERVICE_PATIENCE);
  viewer.addHandler("viewport-change", () => frame.classList.toggle("zoomed", zoomedIn()));
  viewer.addHandler("open-failed", fallBack);
  viewer.addHandler("tile-load-failed", fallBack);
  viewer.addHandler("tile-drawn", () => frame.classList.add("drawn"));
  viewer.addHandler("open", () => {
    // The stored image is the page as it is shown; the service's may be larger, turned or mirrored.
    const { region, rotation, mirrored } = source === "service" ? frame.dataset : {};
    const image = viewer.world.getItemAt(0);
    image.setClip(regionOf(region, image.getContentSize()));
    const flipped = mirrored !== undefined;
    viewer.viewport.setFlip(flipped);
    viewer.viewport.setRotation(Number(rotation ?? 0) * (flipped ? -1 : 1), true);
    viewer.viewport.goHome(true);
    const opened = document.querySelector("[data-opened]");
    if (opened) zoomTo(opened.dataset, true);
    addScan();
  });

  function zoomTo({ box, turn }, immediately) {
    const { region, rotation = 0, mirrored } = source === "service" ? frame.dataset : {};
    let [x0, y0, x1, y1] = box.split(" ").map(Number);
    for (let degrees = Number(rotation); degrees > 0; degrees -= 90) [x0, y0, x1, y1] = [y0, 1 - x1, y1, 1 - x0];
    if (mirrored !== undefined) [x0, x1] = [1 - x1, 1 - x0];
    const image = viewer.world.getItemAt(0);
    if (!image) return;
    const size = image.getContentSize();
    const { x, y, width, height } = regionOf(region, size) ?? { x: 0, y: 0, width: size.x, height: size.y };
    const [across, down] = [(x1 - x0) * width, (y1 - y0) * height];
    const framed = [x + x0 * width - across * MARGIN, y + y0 * height - down * MARGIN, across * (1 + 2 * MARGIN), down * (1 + 2 * MARGIN)];
    viewer.viewport.setRotation((Number(rotation) + Number(turn)) * (mirrored === undefined ? 1 : -1), true);
    viewer.viewport.fitBounds(image.imageToViewportRectangle(...framed), immediately);
  }
  for (const button of document.querySelectorAll("[data-box]")) {
    button.addEventListener("click", () => {
      zoomTo(button.dataset, false);
      frame.scrollIntoView({ block: "nearest" });
    });
  }

  // A folder's scan is laid over the stored image when it comes. A busy site is asked again at the next zoom.
  let scanAsked = false;
  function addScan() {
    if (scanAsked || !frame.dataset.scan) return;
    scanAsked = true;
    viewer.addSimpleImage({ url: frame.dataset.scan, success: () => (frame.dataset.source = "scan"), error: () => (scanAsked = false) });
  }
  viewer.addHandler("animation-finish", addScan);
  viewer.addHandler("canvas-key", (event) => {
    const key = event.originalEvent.key;
    event.preventDefaultAction = /^(ArrowLeft|ArrowRight)$/.test(key) ? !zoomedIn() : /^[a-z]$/i.test(key);
  });
  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      const factor = Number(button.dataset.zoom);
      factor ? viewer.viewport.zoomBy(factor).applyConstraints() : viewer.viewport.goHome();
    });
  }
  show(frame.dataset.info ? "service" : "stored");
  return viewer;
}

function regionOf(region, { x: width, y: height }) {
  const side = Math.min(width, height);
  if (region === "square") return new OpenSeadragon.Rect((width - side) / 2, (height - side) / 2, side, side);
  const numbers = region?.match(/[\d.]+/g)?.map(Number);
  if (numbers?.length !== 4) return null;
  const scales = /^(pct|percent):/.test(region) ? [width / 100, height / 100] : [1, 1];
  return new OpenSeadragon.Rect(...numbers.map((number, place) => number * scales[place % 2]));
}

// By where the zoom is heading: a key may come before the animation's first frame.
function zoomedIn() {
  return viewer.viewport.getZoom() > viewer.viewport.getHomeZoom() * 1.05;
}

document.addEventListener(
  "keydown",
  (event) => {
    const busy = event.target.closest("input, select, textarea") || (frame?.contains(event.target) && zoomedIn());
    if (busy || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    [...document.querySelectorAll(".turns a")].find((link) => link.getAttribute("aria-keyshortcuts") === event.key)?.click();
  },
  { capture: true },
);
