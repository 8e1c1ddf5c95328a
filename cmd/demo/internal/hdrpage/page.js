// Wires the controls to the frame.

const element = id => document.getElementById(id);
const paperWhite = Number(document.body.dataset.paperWhite), peak = Number(document.body.dataset.peak);
const clippedNits = paperWhite * decodeSRGB((document.body.dataset.clipped - 0.5) / 255);
const viewer = element("viewer"), controls = element("controls").elements, {width, height} = element("hdr-sweep");

element("divider").addEventListener("input", event => viewer.style.setProperty("--split", event.target.value + "%"));
element("save").href = element("hdr").src;

const wide = await readPNG(element("hdr").src, decodePQ);
const nits = {ldr: await readPNG(element("ldr").src, v => paperWhite * decodeSRGB(v)), hdr: converted(wide, BT2020_TO_BT709)};
const levels = {ldr: levelsOf(converted(nits.ldr, BT709_TO_BT2020)), hdr: levelsOf(wide)};

function show() {
  for (const part of document.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== controls.mode.value;
  if (controls.mode.value !== "sweep") return;
  const stops = Number(controls.stops.value);
  controls.exposure.value = (stops > 0 ? "−" : "") + stops.toFixed(1) + " stops";
  for (const side in nits) paint(element(side + "-sweep"), nits[side], paperWhite * 2 ** stops);
}

function followScreen(screen) {
  controls.mode[0].disabled = !screen.matches;
  controls.mode.value = screen.matches ? "real" : "sweep";
  element("screen").textContent = (screen.matches ? "The browser reports an HDR screen." : "The browser reports no HDR screen, so these are previews.") +
    " Drag across the picture to move the divider, and point at it to read nits.";
  show();
}

function readOut(event) {
  const box = viewer.getBoundingClientRect(), u = (event.clientX - box.left) / box.width, v = (event.clientY - box.top) / box.height;
  const readout = element("readout"), at = 3 * (Math.floor(v * height) * width + Math.floor(u * width));
  readout.hidden = !(u >= 0 && u < 1 && v >= 0 && v < 1);
  if (readout.hidden) return;
  for (const side in nits) {
    const [r, g, b] = nits[side].subarray(at), luminance = Math.max(0.2126 * r + 0.7152 * g + 0.0722 * b, 0);
    element(side + "-nits").textContent = luminance.toFixed(luminance < 10 ? 2 : luminance < 100 ? 1 : 0);
  }
  element("clipped").hidden = Math.max(...nits.ldr.subarray(at, at + 3)) < clippedNits;
  const beside = share => share < 0.75 ? "16px" : "calc(-100% - 16px)";
  Object.assign(readout.style, {left: 100 * u + "%", top: 100 * v + "%", translate: beside(u) + " " + beside(v)});
}

// The sweep starts where all but the brightest thousandth of the picture fits.
const bright = decodePQ(levels.hdr.toSorted()[Math.floor(0.999 * levels.hdr.length)]);
controls.stops.max = Math.max(Math.ceil(Math.log2(peak / paperWhite)), 1);
controls.stops.value = Math.max(Math.log2(bright / paperWhite), 0.5);

const hdrScreen = matchMedia("(dynamic-range: high)");
hdrScreen.addEventListener("change", followScreen);
followScreen(hdrScreen);
element("controls").addEventListener("input", show);
viewer.addEventListener("pointermove", readOut);
viewer.addEventListener("pointerdown", readOut);
viewer.addEventListener("pointerleave", () => element("readout").hidden = true);
drawHistogram(element("histogram"), levels, paperWhite, peak);
drawWaveform(element("waveform"), levels.hdr, width, paperWhite, peak);
document.body.classList.add("ready");
