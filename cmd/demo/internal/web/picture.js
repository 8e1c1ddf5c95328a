// A picture as the codes that Keel wrote, and the light that they stand for.

import {BT2020_TO_BT709, IDENTITY, clamp, convert, decodePQ, decodeSRGB, eachChannel, luminance} from "./color.js";
import {parsePNG, readSamples} from "./png.js";

/** @import {RGB} from "./color.js" */

/**
 * @typedef {object} Options
 * @property {number} [paperWhite] In nits.
 * @property {number} [peak] In nits.
 * @property {"srgb" | "pq"} [encoding]
 * @property {number} [clippedCode] The sRGB code from which a channel counts as clipped.
 */

/** @type {Map<number, Float32Array>} */
const pqTables = new Map();

export class Picture {
  /**
   * @param {number} width
   * @param {Uint8ClampedArray<ArrayBuffer> | Uint16Array} samples Red, green, blue and one unused.
   * @param {Options} options
   * @param {Blob | null} hdrFile The same picture, if a browser can show it in HDR.
   */
  constructor(width, samples, {paperWhite = 203, peak = 1000, encoding = "srgb", clippedCode = 250} = {}, hdrFile = null) {
    this.width = width;
    this.height = samples.length / 4 / width;
    this.samples = samples;
    this.top = 256 ** samples.BYTES_PER_ELEMENT - 1;
    this.encoding = encoding;
    this.paperWhite = paperWhite;
    this.peak = peak;
    this.clippedCode = clippedCode;
    this.hdrFile = hdrFile;
    this.toBT709 = encoding === "pq" ? BT2020_TO_BT709 : IDENTITY;

    const table = (/** @type {(signal: number) => number} */ nits) => Float32Array.from({length: this.top + 1}, (_, i) => nits(i / this.top));
    /** The nits of each sample, in the picture's own primaries. */
    this.nits = encoding === "pq" ? pqTables.get(this.top) ?? table(decodePQ) : table(signal => paperWhite * decodeSRGB(signal));
    if (encoding === "pq") pqTables.set(this.top, this.nits);
  }

  /**
   * Writes a pixel's BT.709 nits into a colour.
   * @param {number} at The index of its first sample.
   * @param {RGB} c
   */
  light(at, c) {
    c[0] = this.nits[this.samples[at]];
    c[1] = this.nits[this.samples[at + 1]];
    c[2] = this.nits[this.samples[at + 2]];
    return convert(this.toBT709, c);
  }

  /**
   * Returns the index of the first sample at a place.
   * @param {number} u
   * @param {number} v
   */
  index(u, v) {
    return 4 * (clamp(Math.floor(v * this.height), 0, this.height - 1) * this.width + clamp(Math.floor(u * this.width), 0, this.width - 1));
  }

  /**
   * @param {number} u
   * @param {number} v
   */
  at(u, v) {
    const at = this.index(u, v), nits = this.light(at, [0, 0, 0]);
    const signal = eachChannel([0, 1, 2], c => this.samples[at + c] / this.top);
    const codes = eachChannel(signal, s => Math.round(s * (this.encoding === "pq" ? 1023 : 255)));
    return {x: at / 4 % this.width, y: Math.floor(at / 4 / this.width), signal, codes, nits, luminance: luminance(nits)};
  }
}

/**
 * @param {Blob} file
 * @param {Options} options
 */
export async function decode(file, options = {}) {
  const png = await parsePNG(file), hdrFile = png?.pq ? file : null;
  if (hdrFile) options = {...options, encoding: "pq"};
  if (png?.bits === 16 && png.channels > 0) return new Picture(png.width, await readSamples(png), options, hdrFile);

  // The browser may convert another's picture to sRGB, but would tone map a PQ one.
  const bitmap = await createImageBitmap(file, {colorSpaceConversion: options.encoding === "pq" ? "none" : "default"});
  const {width, height} = bitmap, sheet = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
  if (!sheet) throw new Error(`the browser has no canvas of ${width}×${height}`);
  sheet.drawImage(bitmap, 0, 0);
  bitmap.close();
  return new Picture(width, sheet.getImageData(0, 0, width, height).data, options, hdrFile);
}
