// Shows a picture on an SDR canvas: as it is, in false colour, or with warnings. The colours are
// those of the engine's previews.

import {encodeSRGB, luminance} from "./color.js";
import {make, swatch} from "./dom.js";

/** @import {RGB} from "./color.js" */
/** @import {Picture} from "./picture.js" */
/** @typedef {"picture" | "false-color" | "warnings"} Shading */

const STEPS = 16383;
const SRGB_CODES = Uint8ClampedArray.from({length: STEPS + 1}, (_, i) => 255 * encodeSRGB(i / STEPS));
const codeOf = (/** @type {number} */ steps) => SRGB_CODES[Math.min(Math.max(steps + 0.5 | 0, 0), STEPS)];

const COOL = [[13, 8, 51], [51, 64, 166], [26, 153, 153], [153, 217, 153]];
const WARM = [[255, 242, 51], [255, 153, 26], [242, 38, 38], [255, 102, 230]];
const [AT_PEAK, CLIPPED, AT_GAMUT_EDGE] = [[255, 48, 64], [255, 200, 32], [32, 128, 255]];
const NEAR_PEAK = 0.9;
const VISIBLE_CODE = 64; // Darker colours often have a channel at zero, and lose nothing by it.

/**
 * @param {Picture} picture
 * @param {Shading} shading
 * @param {number} stops How far the picture is darkened.
 * @param {Picture | null} ldr The same frame in sRGB, whose clipping the warnings mark.
 */
export function shade(picture, shading, stops, ldr) {
  if (shading === "picture") return darkened(picture, stops);
  const {width, height, paperWhite, peak} = picture, image = new ImageData(width, height), out = image.data.fill(255);
  /** @type {RGB} */
  const c = [0, 0, 0];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      picture.light(at, c);
      if (shading === "false-color") {
        falseColor(luminance(c), paperWhite, peak, c);
      } else {
        const mark = Math.max(c[0], c[1], c[2]) >= NEAR_PEAK * peak ? AT_PEAK : ldr && lossIn(ldr, ldr.index((x + 0.5) / width, (y + 0.5) / height));
        const grey = codeOf(0.5 * STEPS * Math.min(luminance(c) / paperWhite, 1));
        for (let i = 0; i < 3; i++) c[i] = mark ? mark[i] : grey;
      }
      for (let i = 0; i < 3; i++) out[at + i] = c[i];
    }
  }
  return image;
}

/**
 * It is written out, since it runs for every live picture.
 * @param {Picture} picture
 * @param {number} stops
 */
function darkened({width, height, samples, nits, toBT709, encoding, paperWhite}, stops) {
  if (stops === 0 && encoding === "srgb" && samples instanceof Uint8ClampedArray) return new ImageData(samples, width);
  const image = new ImageData(width, height), out = new Uint8Array(image.data.buffer).fill(255);
  const [rr, rg, rb, gr, gg, gb, br, bg, bb] = toBT709.map(weight => weight * STEPS * 2 ** -stops / paperWhite);
  for (let at = 0; at < out.length; at += 4) {
    const r = nits[samples[at]], g = nits[samples[at + 1]], b = nits[samples[at + 2]];
    out[at] = codeOf(rr * r + rg * g + rb * b);
    out[at + 1] = codeOf(gr * r + gg * g + gb * b);
    out[at + 2] = codeOf(br * r + bg * g + bb * b);
  }
  return image;
}

/**
 * @param {Picture} ldr
 * @param {number} at
 */
function lossIn({samples, top, clippedCode}, at) {
  const r = samples[at], g = samples[at + 1], b = samples[at + 2], brightest = Math.max(r, g, b) * 255 / top;
  if (brightest >= clippedCode) return CLIPPED;
  return brightest >= VISIBLE_CODE && Math.min(r, g, b) === 0 ? AT_GAMUT_EDGE : null;
}

/**
 * Cool colours from 1 nit to paper white, and warm ones from there to the peak, evenly in stops.
 * @param {number} nits
 * @param {number} paperWhite
 * @param {number} peak
 * @param {RGB} c Takes the codes.
 */
function falseColor(nits, paperWhite, peak, c) {
  const cool = nits <= paperWhite, ramp = cool ? COOL : WARM;
  const along = cool ? Math.log(Math.max(nits, 1)) / Math.log(paperWhite) : Math.log(nits / paperWhite) / Math.max(Math.log(peak / paperWhite), 1e-3);
  const t = 3 * Math.min(along, 1), below = Math.min(Math.floor(t), 2);
  for (let i = 0; i < 3; i++) c[i] = ramp[below][i] + (t - below) * (ramp[below + 1][i] - ramp[below][i]);
}

/**
 * @param {Picture} picture
 * @param {Shading} shading
 * @returns {HTMLElement[]}
 */
export function legend({paperWhite, peak}, shading) {
  const css = (/** @type {number[]} */ c) => `rgb(${c.join(" ")})`;
  if (shading === "picture") return [];
  if (shading === "warnings") {
    return [swatch(css(AT_PEAK), `Over ${100 * NEAR_PEAK}% of the peak`), swatch(css(CLIPPED), "LDR clips"), swatch(css(AT_GAMUT_EDGE), "At the edge of LDR's gamut")];
  }
  return [
    make("span", "", "Nits"),
    ...COOL.map((c, i) => swatch(css(c), (paperWhite ** (i / 3)).toFixed(0))),
    ...WARM.map((c, i) => swatch(css(c), (i ? "" : "over ") + (paperWhite * (peak / paperWhite) ** (i / 3)).toFixed(0))),
  ];
}
