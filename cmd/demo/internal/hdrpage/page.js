// Wires the controls to the view and the scopes.

import {decode} from "../web/picture.js";
import {Scopes} from "../web/scopes.js";
import {View, hdrScreen} from "../web/view.js";

/** @import {Picture} from "../web/picture.js" */

/**
 * @template {Element} T
 * @param {new () => T} kind
 * @param {string} query
 */
function find(kind, query) {
  const element = document.querySelector(query);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${query}`);
}

/** @param {HTMLElement} section */
async function readLook(section) {
  const {name, paperWhite, peak, clipped} = section.dataset;
  const [ldr, hdr] = await Promise.all([...section.querySelectorAll("a")].map(link => {
    const text = atob(link.href.slice(link.href.indexOf(",") + 1)), bytes = new Uint8Array(text.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
    return decode(new Blob([bytes], {type: "image/png"}), {paperWhite: Number(paperWhite), peak: Number(peak), clippedCode: Number(clipped)});
  }));
  return {section, name, ldr, hdr};
}

/**
 * Returns how many stops over paper white all but the brightest thousandth of a picture stays.
 * @param {Picture} picture
 */
function brightStops({samples, top, nits, paperWhite}) {
  const counts = new Uint32Array(top + 1);
  for (let at = 0; at < samples.length; at += 4) counts[Math.max(samples[at], samples[at + 1], samples[at + 2])]++;
  let brighter = 0;
  return Math.log2(nits[counts.findLastIndex(count => (brighter += count) > samples.length / 4000)] / paperWhite);
}

const form = find(HTMLFormElement, "#controls"), stops = find(HTMLInputElement, "#stops"), view = new View(find(HTMLElement, "#view"));
const looks = await Promise.all([...document.querySelectorAll("section")].map(readLook));
const panels = ["left", "right"].map(side => ({
  title: find(HTMLElement, `#${side}-title`), scopes: new Scopes(find(HTMLElement, `#${side}-scopes`)), measured: /** @type {Picture | null} */ (null),
}));

async function show() {
  const chosen = new FormData(form), mode = chosen.get("mode"), look = looks[Number(chosen.get("look"))];
  const [other, range] = String(chosen.get("beside")).split(" ");
  const sides = [{look: other ? looks[Number(other)] : look, hdr: range === "hdr"}, {look, hdr: range !== "ldr"}];
  const pictures = sides.map(({look, hdr}) => hdr ? look.hdr : look.ldr);
  const labels = sides.map(({look, hdr}) => (looks.length > 1 ? look.name + " in " : "") + (hdr ? "HDR" : "LDR"));
  const darkened = mode === "sweep" && range !== "ldr";

  for (const {section} of looks) section.hidden = section !== look.section;
  for (const part of document.querySelectorAll("[data-mode]")) part.toggleAttribute("hidden", part.getAttribute("data-mode") !== mode || mode === "sweep" && !darkened);
  find(HTMLOutputElement, "#exposure").value = `${stops.valueAsNumber > 0 ? "−" : ""}${stops.valueAsNumber.toFixed(1)} stops`;
  panels.forEach((panel, i) => {
    panel.title.textContent = labels[i];
    if (panel.measured !== pictures[i]) panel.scopes.show(panel.measured = pictures[i], Infinity);
  });
  await Promise.all([
    view.set({
      labels, layout: chosen.get("layout") === "side" ? "side" : "wipe", stops: darkened ? stops.valueAsNumber : 0,
      shading: mode === "false-color" || mode === "warnings" ? mode : "picture",
    }),
    view.show(pictures[0], pictures[1]),
  ]);
}

function followScreen() {
  find(HTMLInputElement, "[value=real]").disabled = !hdrScreen.matches;
  find(HTMLInputElement, hdrScreen.matches ? "[value=real]" : "[value=sweep]").checked = true;
  find(HTMLElement, "#screen").textContent = hdrScreen.matches ? "The browser reports an HDR screen." : "The browser reports no HDR screen, so these are previews.";
  return show();
}

stops.max = String(Math.max(...looks.map(({hdr}) => Math.ceil(Math.log2(hdr.peak / hdr.paperWhite))), 1));
stops.value = String(Math.max(brightStops(looks[0].hdr), 0.5));
hdrScreen.addEventListener("change", followScreen);
form.addEventListener("input", show);
find(HTMLElement, "#fit").addEventListener("click", () => view.fit());
find(HTMLElement, "#actual").addEventListener("click", () => view.actualSize());
find(HTMLElement, "#closer").addEventListener("click", () => view.zoomBy(2));
await followScreen();
requestAnimationFrame(() => document.body.classList.add("ready")); // The scopes are drawn by then.
