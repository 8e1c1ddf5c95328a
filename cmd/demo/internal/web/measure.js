// Counts a picture's pixels for the scopes.

import {BT709_TO_P3, BT709_TO_XYZ, clamp, convert} from "./color.js";

/** @import {RGB} from "./color.js" */
/** @import {Picture} from "./picture.js" */

/** The steps of a signal, and the cells along a side of the vectorscope and of the gamut plot. */
export const LEVELS = 256, CELLS = 200;

/** The gamut plot covers CIE 1931's x and y from 0 to this. */
export const GAMUT_SPAN = 0.9;

const MAX_COLUMNS = 128;

// A darker pixel's chromaticity is mostly dither and rounding.
const DARKEST_NITS = 1;

// The weights of red and blue in luma, and how far the vectorscope reaches. PQ's colour differences are smaller.
const SRGB_CHROMA = {kr: 0.2126, kb: 0.0722, reach: 0.6}, PQ_CHROMA = {kr: 0.2627, kb: 0.0593, reach: 0.3};

/**
 * Replaces a signal's first two channels with its place in the vectorscope, from the top left:
 * Cb runs to the right, and Cr upward.
 * @param {Picture["encoding"]} encoding
 * @param {RGB} c
 */
export function placeInVectorscope(encoding, c) {
  const {kr, kb, reach} = encoding === "pq" ? PQ_CHROMA : SRGB_CHROMA, luma = kr * c[0] + (1 - kr - kb) * c[1] + kb * c[2];
  const cb = (c[2] - luma) / (2 - 2 * kb), cr = (c[0] - luma) / (2 - 2 * kr);
  c[0] = 0.5 + cb / (2 * reach);
  c[1] = 0.5 - cr / (2 * reach);
  return c;
}

/**
 * @param {number} across
 * @param {number} down
 */
const cellAt = (across, down) => clamp(Math.floor(down * CELLS + 1e-6), 0, CELLS - 1) * CELLS + clamp(Math.floor(across * CELLS + 1e-6), 0, CELLS - 1);

/**
 * Every count is a share: of its column in the parade, and of the picture elsewhere.
 * @param {Picture} picture
 * @param {number} mostPixels
 */
export function measure(picture, mostPixels = 65536) {
  const {width, height, samples, top, encoding} = picture, step = Math.max(Math.ceil(Math.sqrt(width * height / mostPixels)), 1);
  const across = Math.ceil(width / step), down = Math.ceil(height / step), columns = Math.min(across, MAX_COLUMNS), share = 1 / (across * down);
  const columnOf = Int32Array.from({length: across}, (_, i) => i * columns / across), inColumn = new Float64Array(columns);
  for (const column of columnOf) inColumn[column] += down;

  const parade = new Float64Array(3 * columns * LEVELS); // By channel, then column, then level.
  const histogram = new Float64Array(3 * LEVELS);
  const vectorscope = new Float64Array(CELLS * CELLS), gamut = new Float64Array(CELLS * CELLS);
  // Rounding and dither leave a colour on a gamut's edge this far outside it, as a share of its brightest channel.
  const slack = top > 255 ? 0.03 : 0.06, shift = top > 255 ? 8 : 0;
  let outsideBT709 = 0, outsideP3 = 0;
  /** @type {[RGB, RGB]} */
  const [c, wide] = [[0, 0, 0], [0, 0, 0]];
  for (let y = 0; y < height; y += step) {
    for (let i = 0, at = 4 * y * width; i < across; i++, at += 4 * step) {
      const column = columnOf[i];
      for (let channel = 0; channel < 3; channel++) {
        const sample = samples[at + channel];
        parade[(channel * columns + column) * LEVELS + (sample >> shift)] += 1 / inColumn[column];
        histogram[channel * LEVELS + (sample >> shift)] += share;
        c[channel] = sample / top;
      }
      placeInVectorscope(encoding, c);
      vectorscope[cellAt(c[0], c[1])] += share;

      picture.light(at, c);
      const brightest = Math.max(c[0], c[1], c[2]);
      if (brightest < DARKEST_NITS) continue;
      if (Math.min(c[0], c[1], c[2]) < -slack * brightest) {
        outsideBT709 += share;
        for (let channel = 0; channel < 3; channel++) wide[channel] = c[channel];
        convert(BT709_TO_P3, wide);
        if (Math.min(wide[0], wide[1], wide[2]) < -slack * brightest) outsideP3 += share;
      }
      convert(BT709_TO_XYZ, c);
      const span = (c[0] + c[1] + c[2]) * GAMUT_SPAN;
      gamut[cellAt(c[0] / span, 1 - c[1] / span)] += share;
    }
  }
  return {columns, parade, histogram, vectorscope, gamut, outsideBT709, outsideP3};
}
