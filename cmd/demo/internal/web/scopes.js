// Draws the scopes: a trace on a canvas, under a graticule of lines and text.

import {BT709_TO_BT2020, XYZ_TO_BT709, clamp, convert, decodeSRGB, eachChannel, encodePQ, encodeSRGB} from "./color.js";
import {fill, make, percent, swatch} from "./dom.js";
import {CELLS, GAMUT_SPAN, LEVELS, measure, placeInVectorscope} from "./measure.js";

/** @import {RGB} from "./color.js" */
/** @import {Picture} from "./picture.js" */
/** @typedef {ReturnType<typeof measure>} Counts */

/** Lines and labels, at places that run from 0 to 1 from the top left. */
class Graticule {
  lines = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  labels = make("div", "labels");

  constructor() {
    for (const [name, value] of [["viewBox", "0 0 1 1"], ["preserveAspectRatio", "none"], ["aria-hidden", "true"]]) this.lines.setAttribute(name, value);
  }

  /**
   * @param {string} kind Its class.
   * @param {...number[]} points
   */
  line(kind, ...points) {
    const line = this.lines.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "polyline"));
    line.setAttribute("class", kind);
    line.setAttribute("points", points.map(([x, y]) => `${x},${y}`).join(" "));
  }

  /**
   * @param {string} kind Its class, which says on which side of the place it lies.
   * @param {string} text
   * @param {number[]} place
   */
  label(kind, text, [x, y]) {
    Object.assign(this.labels.appendChild(make("span", kind, text)).style, {left: percent(x), top: percent(y)});
  }
}

/**
 * @typedef {object} Scope
 * @property {string} title
 * @property {(picture: Picture, graticule: Graticule) => void} rule
 * @property {(counts: Counts) => ImageData} trace
 * @property {(picture: Picture, counts: Counts) => (Node | string)[]} legend
 */

/** @type {RGB[]} */
const CHANNELS = [[255, 84, 84], [84, 230, 104], [96, 144, 255]];

/** @type {Record<string, RGB>} */
const BARS = {R: [1, 0, 0], Yl: [1, 1, 0], G: [0, 1, 0], Cy: [0, 1, 1], B: [0, 0, 1], Mg: [1, 0, 1]};

/** @type {RGB} */
const SKIN = [0.8, 0.605, 0.5];

const GAMUTS = {
  bt709: [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06]],
  p3: [[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]],
  bt2020: [[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]],
};

// CIE 1931's chromaticities of pure light, from 380 to 700 nm.
const SPECTRAL_LOCUS = [
  [0.1741, 0.005], [0.1644, 0.0109], [0.144, 0.0297], [0.1241, 0.0578], [0.0913, 0.1327], [0.0687, 0.2007], [0.0454, 0.295], [0.0235, 0.4127],
  [0.0082, 0.5384], [0.0039, 0.6548], [0.0139, 0.7502], [0.0389, 0.812], [0.0743, 0.8338], [0.1142, 0.8262], [0.1547, 0.8059], [0.2296, 0.7543],
  [0.3016, 0.6923], [0.3731, 0.6245], [0.4441, 0.5547], [0.5125, 0.4866], [0.627, 0.3725], [0.7347, 0.2653],
];

/**
 * The marks on a signal's scale: nits for PQ, and percent for sRGB.
 * @param {Picture} picture
 * @returns {{signal: number, kind: string, text?: string}[]}
 */
function marks({encoding, paperWhite, peak}) {
  if (encoding === "srgb") return [0, 25, 50, 75, 100].map(n => ({signal: n / 100, kind: "rule", text: `${n}`}));
  return [
    ...[0.1, 1, 10, 100, 1000, 10000].map(nits => ({signal: encodePQ(nits), kind: "rule", text: nits < 1000 ? `${nits}` : `${nits / 1000}k`})),
    {signal: encodePQ(paperWhite), kind: "paper-white"}, {signal: encodePQ(peak), kind: "peak"},
  ];
}

/** @param {Picture} picture */
function scaleLegend({encoding, paperWhite, peak}) {
  if (encoding === "srgb") return ["% of the sRGB signal"];
  return ["Nits", swatch("var(--paper-white)", `Paper white ${paperWhite}`), swatch("var(--peak)", `Peak ${peak}`)];
}

/**
 * Takes a share to 0 to 1 in a way that lets a few pixels show.
 * @param {number} share
 * @param {number} full The share that comes out as 1.
 * @param {number} range How many times smaller a share can be, and still differ from nothing.
 */
const emphasised = (share, full, range) => Math.min(Math.log1p(range * share / full) / Math.log1p(range), 1);

/**
 * @param {number} width
 * @param {number} height
 * @param {number} full
 * @param {(x: number, y: number) => number} shareAt
 * @param {(x: number, y: number) => number[]} colorAt
 */
function density(width, height, full, shareAt, colorAt) {
  const image = new ImageData(width, height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const share = shareAt(x, y);
      if (share === 0) continue;
      const strength = emphasised(share, full, 100), color = colorAt(x, y);
      for (let i = 0; i < 3; i++) image.data[at + i] = color[i] + (255 - color[i]) * 0.5 * strength ** 4;
      image.data[at + 3] = 255 * (0.25 + 0.75 * strength);
    }
  }
  return image;
}

/**
 * A plot of cells, each in a bright colour of its own hue.
 * @param {Float64Array} shares
 * @param {(across: number, down: number) => RGB} hueAt
 */
function plot(shares, hueAt) {
  return density(CELLS, CELLS, 0.003, (x, y) => shares[y * CELLS + x], (x, y) => {
    const c = hueAt((x + 0.5) / CELLS, (y + 0.5) / CELLS), brightest = Math.max(...c);
    return eachChannel(c, v => 255 * clamp(v / brightest, 0.25, 1));
  });
}

/** @type {Record<"parade" | "histogram" | "vectorscope" | "gamut", Scope>} */
const SCOPES = {
  parade: {
    title: "RGB parade",
    rule(picture, graticule) {
      for (const {signal, kind, text} of marks(picture)) {
        graticule.line(kind, [0, 1 - signal], [1, 1 - signal]);
        if (text) graticule.label("before", text, [0, 1 - signal]);
      }
      for (const x of [1 / 3, 2 / 3]) graticule.line("rule", [x, 0], [x, 1]);
      ["R", "G", "B"].forEach((name, i) => graticule.label("below", name, [(i + 0.5) / 3, 1]));
    },
    trace: ({parade, columns}) => density(3 * columns, LEVELS, 0.12, (x, y) => parade[x * LEVELS + LEVELS - 1 - y], x => CHANNELS[Math.floor(x / columns)]),
    legend: scaleLegend,
  },

  histogram: {
    title: "Histogram",
    rule(picture, graticule) {
      for (const {signal, kind, text} of marks(picture)) {
        graticule.line(kind, [signal, 0], [signal, 1]);
        if (text) graticule.label("below", text, [signal, 1]);
      }
    },
    trace({histogram}) {
      const ROWS = 160, image = new ImageData(LEVELS, ROWS), tallest = Math.max(...histogram);
      histogram.forEach((share, i) => {
        const channel = Math.floor(i / LEVELS);
        for (let y = ROWS - Math.ceil(ROWS * emphasised(share, tallest, 1000)); y < ROWS; y++) {
          const at = 4 * (y * LEVELS + i % LEVELS);
          for (let c = 0; c < 3; c++) image.data[at + c] += c === channel ? 130 : 35; // Where all three overlap, they add up to grey.
          image.data[at + 3] = 220;
        }
      });
      return image;
    },
    legend: picture => [...scaleLegend(picture), make("span", "", "Height in log")],
  },

  vectorscope: {
    title: "Vectorscope",
    rule({encoding, paperWhite}, graticule) {
      const place = (/** @type {RGB} */ srgb) => placeInVectorscope(encoding, encoding === "srgb" ? [...srgb] :
        eachChannel(convert(BT709_TO_BT2020, eachChannel(srgb, decodeSRGB)), v => encodePQ(paperWhite * v)));
      const outward = (/** @type {number[]} */ [x, y], /** @type {number} */ more) => [x, y].map(v => 0.5 + (v - 0.5) * (1 + more / Math.hypot(x - 0.5, y - 0.5)));
      graticule.line("rule", ...Array.from({length: 65}, (_, i) => [Math.cos, Math.sin].map(f => 0.5 + 0.5 * f(i * Math.PI / 32))));
      graticule.line("rule", [0, 0.5], [1, 0.5]);
      graticule.line("rule", [0.5, 0], [0.5, 1]);
      const skin = place(SKIN);
      graticule.line("skin", [0.5, 0.5], outward(skin, 0.5 - Math.hypot(skin[0] - 0.5, skin[1] - 0.5)));
      for (const [name, bar] of Object.entries(BARS)) {
        const [x, y] = place(eachChannel(bar, v => encoding === "srgb" ? 0.75 * v : v));
        graticule.line("target", ...[[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([dx, dy]) => [x + 0.02 * dx, y + 0.02 * dy]));
        graticule.label("", name, outward([x, y], 0.08));
      }
    },
    trace: ({vectorscope}) => plot(vectorscope, (x, y) => [0.4 + 1.57 * (0.5 - y), 0.4 - 0.19 * (x - 0.5) - 0.47 * (0.5 - y), 0.4 + 1.86 * (x - 0.5)]),
    legend: ({encoding}) => [encoding === "srgb" ? "75% bars" : "BT.709 bars at paper white", swatch("var(--skin)", "Skin")],
  },

  gamut: {
    title: "Gamut",
    rule(_, graticule) {
      const place = (/** @type {number[]} */ [x, y]) => [x / GAMUT_SPAN, 1 - y / GAMUT_SPAN];
      for (const [kind, corners] of Object.entries({rule: SPECTRAL_LOCUS, ...GAMUTS})) graticule.line(kind, ...[...corners, corners[0]].map(place));
      graticule.label("", "CIE 1931", [0.78, 0.1]);
    },
    trace: ({gamut}) => plot(gamut, (across, down) => {
      const x = across * GAMUT_SPAN, y = (1 - down) * GAMUT_SPAN;
      return eachChannel(convert(XYZ_TO_BT709, [x, y, 1 - x - y]), v => encodeSRGB(Math.max(v, 0)));
    }),
    legend({encoding}, {outsideBT709, outsideP3}) {
      const outside = (/** @type {number} */ share) => encoding === "pq" ? `: ${(100 * share).toFixed(1)}% outside` : "";
      return [swatch("var(--bt709)", "BT.709" + outside(outsideBT709)), swatch("var(--p3)", "P3" + outside(outsideP3)), swatch("var(--bt2020)", "BT.2020")];
    },
  },
};

export class Scopes {
  #figures;
  #ruledFor = "";
  #request = 0;

  /**
   * @param {HTMLElement} element
   * @param {(keyof typeof SCOPES)[]} kinds
   */
  constructor(element, kinds = ["parade", "histogram", "vectorscope", "gamut"]) {
    element.classList.add("scopes");
    this.#figures = kinds.map(kind => {
      const scope = SCOPES[kind], canvas = make("canvas", ""), area = make("div", "plot", canvas), legend = make("p", "legend");
      element.append(make("figure", "scope " + kind, make("figcaption", "", scope.title), make("div", "frame", area), legend));
      return {scope, canvas, area, legend};
    });
  }

  /**
   * @param {Picture} picture
   * @param {number} [mostPixels]
   */
  show(picture, mostPixels) {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => this.#draw(picture, measure(picture, mostPixels)));
  }

  /**
   * @param {Picture} picture
   * @param {Counts} counts
   */
  #draw(picture, counts) {
    const scale = `${picture.encoding} ${picture.paperWhite} ${picture.peak}`;
    for (const {scope, canvas, area, legend} of this.#figures) {
      fill(canvas, scope.trace(counts));
      legend.replaceChildren(...scope.legend(picture, counts));
      if (scale === this.#ruledFor) continue;
      const graticule = new Graticule();
      scope.rule(picture, graticule);
      area.replaceChildren(graticule.lines, canvas, graticule.labels);
    }
    this.#ruledFor = scale;
  }
}
