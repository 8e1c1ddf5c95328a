// Transfer functions and primaries. Package hdr has the same in Go.

/** @typedef {[number, number, number]} RGB */

const [M1, M2, C1, C2, C3] = [2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128];

/** @param {number} nits */
export function encodePQ(nits) {
  const y = (Math.max(nits, 0) / 10000) ** M1;
  return ((C1 + C2 * y) / (1 + C3 * y)) ** M2;
}

/** @param {number} signal */
export function decodePQ(signal) {
  const p = signal ** (1 / M2);
  return 10000 * (Math.max(p - C1, 0) / (C2 - C3 * p)) ** (1 / M1);
}

/** @param {number} v */
export const encodeSRGB = v => v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055;

/** @param {number} v */
export const decodeSRGB = v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;

// Matrices are rows, acting on linear light.
export const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];
export const BT709_TO_BT2020 = [0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595];
export const BT2020_TO_BT709 = [1.660491, -0.587641, -0.072850, -0.124550, 1.132900, -0.008349, -0.018151, -0.100579, 1.118730];
export const BT709_TO_P3 = [0.822462, 0.177538, 0, 0.033194, 0.966806, 0, 0.017083, 0.072397, 0.910520];
export const BT709_TO_XYZ = [0.412391, 0.357584, 0.180481, 0.212639, 0.715169, 0.072192, 0.019331, 0.119195, 0.950532];
export const XYZ_TO_BT709 = [3.240970, -1.537383, -0.498611, -0.969244, 1.875968, 0.041555, 0.055630, -0.203977, 1.056972];

/**
 * Multiplies a colour by a matrix, in place.
 * @param {number[]} m
 * @param {RGB} c
 */
export function convert(m, c) {
  const r = c[0], g = c[1], b = c[2];
  c[0] = m[0] * r + m[1] * g + m[2] * b;
  c[1] = m[3] * r + m[4] * g + m[5] * b;
  c[2] = m[6] * r + m[7] * g + m[8] * b;
  return c;
}

/**
 * @param {RGB} c
 * @param {(channel: number) => number} change
 * @returns {RGB}
 */
export const eachChannel = (c, change) => [change(c[0]), change(c[1]), change(c[2])];

/** @param {RGB} c BT.709 */
export const luminance = c => Math.max(0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2], 0);

/**
 * @param {number} v
 * @param {number} low
 * @param {number} high
 */
export const clamp = (v, low, high) => Math.min(Math.max(v, low), high);
