// Reads PNGs of 16 bits, which a canvas would cut to eight.

/**
 * @typedef {object} PNG
 * @property {number} width
 * @property {number} height
 * @property {number} bits
 * @property {number} channels 3 or 4, or 0 for a kind that readSamples does not take.
 * @property {boolean} pq Whether its cICP chunk names ST 2084.
 * @property {Blob} deflated
 */

/**
 * Returns null for another kind of file.
 * @param {Blob} file
 * @returns {Promise<PNG | null>}
 */
export async function parsePNG(file) {
  const name = (/** @type {DataView} */ bytes, /** @type {number} */ at) => String.fromCharCode(...new Uint8Array(bytes.buffer, at, 4));
  if (file.size < 33 || name(new DataView(await file.slice(0, 4).arrayBuffer()), 0) !== "\x89PNG") return null;
  const bytes = new DataView(await file.arrayBuffer()), parts = [], ST_2084 = 16;
  let pq = false;
  for (let at = 8; at + 12 <= bytes.byteLength; at += 12 + bytes.getUint32(at)) {
    if (name(bytes, at + 4) === "cICP") pq = bytes.getUint8(at + 9) === ST_2084;
    if (name(bytes, at + 4) === "IDAT") parts.push(file.slice(at + 8, at + 8 + bytes.getUint32(at)));
  }
  const colorType = bytes.getUint8(25), interlaced = bytes.getUint8(28) !== 0;
  const channels = interlaced ? 0 : colorType === 2 ? 3 : colorType === 6 ? 4 : 0;
  return {width: bytes.getUint32(16), height: bytes.getUint32(20), bits: bytes.getUint8(24), channels, pq, deflated: new Blob(parts)};
}

/**
 * Returns four samples for each pixel of a 16-bit PNG, of which the last is unused.
 * @param {PNG} png
 */
export async function readSamples({width, height, channels, deflated}) {
  const rows = new Uint8Array(await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const step = 2 * channels, stride = 1 + step * width;
  if (rows.length !== stride * height) throw new Error(`the PNG's data does not fit its size of ${width}×${height}`);
  const samples = new Uint16Array(4 * width * height);
  let above = new Uint8Array(stride - 1);
  for (let y = 0, to = 0; y < height; y++) {
    const row = rows.subarray(y * stride + 1, (y + 1) * stride);
    unfilter(rows[y * stride], row, above, step);
    for (let from = 0; from < row.length; from += step, to += 4) {
      for (let c = 0; c < 3; c++) samples[to + c] = row[from + 2 * c] << 8 | row[from + 2 * c + 1];
    }
    above = row;
  }
  return samples;
}

/**
 * @param {number} filter
 * @param {Uint8Array} row
 * @param {Uint8Array} above
 * @param {number} step The bytes of a pixel.
 */
function unfilter(filter, row, above, step) {
  if (filter === 0) return;
  for (let i = 0; i < row.length; i++) {
    const left = i < step ? 0 : row[i - step], up = above[i];
    row[i] += filter === 1 ? left : filter === 2 ? up : filter === 3 ? (left + up) >> 1 : paeth(left, up, i < step ? 0 : above[i - step]);
  }
}

/**
 * @param {number} left
 * @param {number} up
 * @param {number} corner
 */
function paeth(left, up, corner) {
  const fromLeft = Math.abs(up - corner), fromUp = Math.abs(left - corner), fromCorner = Math.abs(left + up - 2 * corner);
  return fromLeft <= fromUp && fromLeft <= fromCorner ? left : fromUp <= fromCorner ? up : corner;
}
