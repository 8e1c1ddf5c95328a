// Writes this folder's files with Binomial's encoder, and what its transcoder makes of them.
//
//   npm install --prefix DIR ktx2-encoder@0.6.0
//   node generate.mjs DIR
//
// NAME.want.gz holds, for each level of NAME.ktx2, its RGBA8 texels and then its BC7 blocks.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const module = resolve(process.argv[2], "node_modules/ktx2-encoder/dist/basis/basis_encoder.js");
const basis = await (await import(pathToFileURL(module))).default();
basis.initializeBasis();

let seed = 1;
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 24;

// Ramps, a hard edge, noise, and a flat half that is long enough for every kind of run.
function colors(x, y) {
  if (y >= 20) return [200, 30, 90, 255];
  if (x < 20) return [12 * x, 12 * y, 255 - 6 * x, 255];
  if (x < 44) return (x + 2 * y) % 11 < 5 ? [250, 240, 10, 255] : [5, 20, 120, 255];
  return [100 + random() / 4, 60 + 5 * y, 180 - random() / 8, 255];
}
const faded = (x, y) => [...colors(x, y).slice(0, 3), Math.max(0, Math.min(255, 600 - 30 * Math.hypot(x - 24, y - 12)))];
const grey = (x, y) => [3 * x + 5 * y, 3 * x + 5 * y, 3 * x + 5 * y, 255];
const wires = (x, y) => [40, 160, 50, (x + y) % 9 < 2 || x % 13 < 2 ? 255 : 0];

function encode(width, height, paint, { uastc = false, zstd = false, mips = true, srgb = true }) {
  const pix = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) pix.set(paint(i % width, Math.floor(i / width)), 4 * i);
  const encoder = new basis.BasisEncoder();
  encoder.setStatusOutput(false);
  encoder.setCreateKTX2File(true);
  encoder.setUASTC(uastc);
  encoder.setKTX2UASTCSupercompression(zstd);
  encoder.setMipGen(mips);
  encoder.setSRGBOptions(srgb);
  if (!uastc) encoder.setQualityLevel(200);
  encoder.setSliceSourceImage(0, pix, width, height, 0);
  const out = new Uint8Array(1 << 20);
  return Buffer.from(out.slice(0, encoder.encode(out)));
}

// An encoder never picks some modes, so these blocks are random bits under each mode and pattern.
function everyMode() {
  const file = encode(64, 64, faded, { uastc: true, mips: false, srgb: false });
  const modes = [ // The code and its bits; then the pattern's place, bits and count.
    [0x01, 4], [0x35, 6], [0x1d, 5, 20, 5, 30], [0x03, 5, 20, 4, 11], [0x13, 5, 20, 5, 30], [0x0b, 5], [0x1b, 5],
    [0x07, 5, 20, 5, 19], [0x17, 5], [0x0f, 5, 28, 5, 30], [0x02, 3], [0x00, 2], [0x06, 3], [0x1f, 5], [0x0d, 5],
    [0x05, 7], [0x15, 6, 29, 5, 30], [0x25, 6], [0x09, 4],
  ];
  let at = Number(file.readBigUInt64LE(80));
  const put = (value, place, bits) => {
    for (let i = place; i < place + bits; i++, value >>= 1) file[at + (i >> 3)] = (file[at + (i >> 3)] & ~(1 << i % 8)) | ((value & 1) << i % 8);
  };
  for (const [code, codeBits, place = 0, bits = 0, count = 8] of modes) {
    for (let pattern = 0; pattern < count; pattern++, at += 16) {
      for (let i = 0; i < 16; i++) file[at + i] = random();
      put(code, 0, codeBits);
      put(pattern, place, bits);
      const channelAt = { 0x1b: 20, 0x00: 19, 0x1f: 28 }[code]; // The second plane's.
      if (channelAt) put(pattern, channelAt, 2);
    }
  }
  return file;
}

function transcode(data) {
  const file = new basis.KTX2File(new Uint8Array(data)), parts = [];
  const flags = basis.basisu_decode_flags.cDecodeFlagsNoETC1SChromaFiltering.value; // The filter blurs across blocks.
  if (!file.startTranscoding()) throw new Error("the transcoder refuses the file");
  for (let level = 0; level < file.getLevels(); level++) {
    for (const { value: format } of [basis.transcoder_texture_format.cTFRGBA32, basis.transcoder_texture_format.cTFBC7_RGBA]) {
      const out = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, format));
      if (!file.transcodeImageWithFlags(out, level, 0, 0, format, flags, -1, -1)) throw new Error(`the transcoder refuses level ${level}`);
      parts.push(out);
    }
  }
  return Buffer.concat(parts);
}

for (const [name, file] of Object.entries({
  "etc1s": encode(70, 45, colors, {}),
  "etc1s-alpha": encode(53, 26, faded, {}),
  "etc1s-grey": encode(30, 22, grey, { mips: false, srgb: false }),
  "uastc-zstd": encode(53, 26, faded, { uastc: true, zstd: true }),
  "uastc-wires": encode(64, 64, wires, { uastc: true, zstd: true }),
  "uastc-modes": everyMode(),
})) {
  writeFileSync(new URL(`${name}.ktx2`, import.meta.url), file);
  writeFileSync(new URL(`${name}.want.gz`, import.meta.url), gzipSync(transcode(file), { level: 9 }));
}
