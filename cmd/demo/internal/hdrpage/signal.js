// Reads the two PNGs as light. A canvas would tone map the HDR one, and cut it to eight bits.

const [M1, M2, C1, C2, C3] = [2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128];

function encodePQ(nits) {
  const y = (Math.max(nits, 0) / 10000) ** M1;
  return ((C1 + C2 * y) / (1 + C3 * y)) ** M2;
}

function decodePQ(signal) {
  const p = signal ** (1 / M2);
  return 10000 * (Math.max(p - C1, 0) / (C2 - C3 * p)) ** (1 / M1);
}

const encodeSRGB = v => v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055;
const decodeSRGB = v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;

const BT709_TO_BT2020 = [0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595];
const BT2020_TO_BT709 = [1.660491, -0.587641, -0.072850, -0.124550, 1.132900, -0.008349, -0.018151, -0.100579, 1.118730];

function converted(rgb, m) {
  const out = new Float32Array(rgb.length);
  for (let i = 0; i < rgb.length; i += 3) {
    for (let c = 0; c < 3; c++) out[i + c] = m[3 * c] * rgb[i] + m[3 * c + 1] * rgb[i + 1] + m[3 * c + 2] * rgb[i + 2];
  }
  return out;
}

// Returns the samples of an RGB PNG of 8 or 16 bits, each passed through decode as a share of its range.
async function readPNG(url, decode) {
  const text = atob(url.slice(url.indexOf(",") + 1)), file = new Uint8Array(text.length);
  for (let i = 0; i < file.length; i++) file[i] = text.charCodeAt(i);
  const view = new DataView(file.buffer), chunks = [];
  for (let at = 8; at < file.length; at += 12 + view.getUint32(at)) {
    if (text.startsWith("IDAT", at + 4)) chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const width = view.getUint32(16), bytes = file[24] / 8, top = 256 ** bytes - 1;
  const pixels = unfiltered(new Uint8Array(await new Response(inflated).arrayBuffer()), 3 * bytes * width, 3 * bytes);
  const values = Float32Array.from({length: top + 1}, (_, code) => decode(code / top));
  const samples = new Float32Array(pixels.length / bytes);
  for (let i = 0; i < samples.length; i++) samples[i] = values[bytes === 1 ? pixels[i] : pixels[2 * i] << 8 | pixels[2 * i + 1]];
  return samples;
}

function unfiltered(rows, rowBytes, pixelBytes) {
  const out = new Uint8Array(rows.length / (rowBytes + 1) * rowBytes);
  for (let from = 0, to = 0; from < rows.length;) {
    const filter = rows[from++], first = to === 0;
    for (let x = 0; x < rowBytes; x++, to++) {
      const left = x < pixelBytes ? 0 : out[to - pixelBytes], up = first ? 0 : out[to - rowBytes];
      const corner = first || x < pixelBytes ? 0 : out[to - rowBytes - pixelBytes];
      out[to] = rows[from++] + predicted(filter, left, up, corner);
    }
  }
  return out;
}

function predicted(filter, left, up, corner) {
  switch (filter) {
  case 0: return 0;
  case 1: return left;
  case 2: return up;
  case 3: return (left + up) >> 1;
  }
  const fromLeft = Math.abs(up - corner), fromUp = Math.abs(left - corner), fromCorner = Math.abs(left + up - 2 * corner);
  return fromLeft <= fromUp && fromLeft <= fromCorner ? left : fromUp <= fromCorner ? up : corner;
}

// Returns each pixel's brightest channel, as an ST 2084 signal.
function levelsOf(nits) {
  return Float32Array.from({length: nits.length / 3}, (_, i) => encodePQ(Math.max(nits[3 * i], nits[3 * i + 1], nits[3 * i + 2])));
}

// Paints BT.709 nits as an sRGB screen with some white would show them.
function paint(canvas, nits, whiteNits) {
  const STEPS = 16383, codes = Uint8ClampedArray.from({length: STEPS + 1}, (_, i) => 255 * encodeSRGB(i / STEPS));
  const image = new ImageData(canvas.width, canvas.height), data = image.data.fill(255), scale = STEPS / whiteNits;
  for (let from = 0, to = 0; from < nits.length; to++) {
    for (let c = 0; c < 3; c++) data[to++] = codes[Math.min(Math.max(nits[from++] * scale + 0.5, 0), STEPS) | 0];
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
