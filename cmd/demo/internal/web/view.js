// Shows two pictures side by side or wiped, under one zoom and pan.

import {clamp} from "./color.js";
import {fill, make, percent} from "./dom.js";
import {legend, shade} from "./shading.js";

/** @import {Picture} from "./picture.js" */
/** @import {Shading} from "./shading.js" */

/**
 * @typedef {object} Options
 * @property {"wipe" | "side" | "left" | "right"} layout
 * @property {string[]} labels
 * @property {number} stops
 * @property {Shading} shading
 * @property {number[] | null} size
 */

/** @typedef {{clientX: number, clientY: number}} Pointer */

export const hdrScreen = matchMedia("(dynamic-range: high)");

const MOST_MAGNIFIED = 64; // Screen pixels to one of the picture's.

/** One side of the view. */
class Pane {
  sheet = make("div", "sheet");
  tag = make("span", "tag");
  element = make("div", "pane", this.sheet, this.tag);
  #canvas = make("canvas", "");
  /** @type {unknown[]} */
  #drawnFrom = [];
  #begun = 0;
  #shown = 0;

  /**
   * @param {Picture} picture
   * @param {Shading} shading
   * @param {number} stops
   * @param {Picture | null} ldr
   */
  async draw(picture, shading, stops, ldr) {
    const file = hdrScreen.matches && shading === "picture" && stops === 0 ? picture.hdrFile : null;
    const from = [picture, shading, stops, shading === "warnings" && ldr, file];
    if (from.every((part, i) => part === this.#drawnFrom[i])) return;
    this.#drawnFrom = from;
    const turn = ++this.#begun, content = file ? await imageOf(file) : fill(this.#canvas, shade(picture, shading, stops, ldr));
    if (turn < this.#shown) return; // A later picture was quicker.
    this.#shown = turn;
    if (content.parentNode !== this.sheet) this.sheet.replaceChildren(content);
  }
}

/**
 * An image, unlike a canvas, shows HDR in every browser that has it.
 * @param {Blob} file
 */
async function imageOf(file) {
  const image = Object.assign(new Image(), {src: URL.createObjectURL(file), alt: "", draggable: false});
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

export class View {
  /** @type {(event: PointerEvent | WheelEvent | KeyboardEvent) => boolean} */
  claims = () => false;
  /** It lies over the left picture, and follows its zoom and pan. */
  overlay = make("div", "sheet overlay");

  #element;
  #panes = [new Pane(), new Pane()];
  #divider = make("div", "divider");
  #legend = make("p", "legend");
  #readout = make("p", "readout");
  /** @type {(Picture | null)[]} */
  #pictures = [null, null];
  /** @type {Options} */
  #options = {layout: "wipe", labels: ["LDR", "HDR"], stops: 0, shading: "picture", size: null};
  #split = 0.5;
  #zoom = 1; // Times the size that fits.
  #center = [0.5, 0.5]; // The place in the picture that is in the middle of a pane.
  /** @type {{u: number, v: number} | null} */
  #probe = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.classList.add("view");
    element.append(...this.#panes.map(pane => pane.element), this.overlay, this.#divider, make("div", "foot", this.#readout, this.#legend));
    Object.assign(element, {tabIndex: 0, role: "group", ariaLabel: element.ariaLabel ?? "The picture. Arrows pan, plus and minus zoom, 0 fits and 1 is the actual size."});
    Object.assign(this.#divider, {tabIndex: 0, role: "slider", ariaLabel: "Divider"});
    this.#listen();
    new ResizeObserver(() => this.#place()).observe(element);
    hdrScreen.addEventListener("change", () => this.#draw());
    this.#place();
  }

  /**
   * @param {Picture | null} left
   * @param {Picture | null} right
   */
  show(left, right = null) {
    this.#pictures = [left, right];
    return this.#draw();
  }

  /** @param {Partial<Options>} options */
  set(options) {
    Object.assign(this.#options, options);
    return this.#draw();
  }

  fit() {
    this.#zoom = 1;
    this.#place();
  }

  /** One pixel of the picture to one of the screen. */
  actualSize() {
    this.zoomBy(1 / this.#magnification());
  }

  /**
   * @param {number} factor
   * @param {{u: number, v: number} | null} about The place that stays where it is. Null is the middle.
   */
  zoomBy(factor, about = null) {
    const before = this.#zoom, actual = before / this.#magnification();
    if (!Number.isFinite(actual)) return; // The view is hidden.
    this.#zoom = clamp(before * factor, Math.min(actual, 1), Math.max(MOST_MAGNIFIED * actual, 1));
    if (about) this.#center = [about.u, about.v].map((fixed, i) => fixed + (this.#center[i] - fixed) * before / this.#zoom);
    this.#place();
  }

  /** @param {Pointer} pointer */
  pointAt({clientX, clientY}) {
    const box = this.#element.getBoundingClientRect(), x = (clientX - box.left) / box.width, y = (clientY - box.top) / box.height;
    const side = x < {wipe: this.#split, side: 0.5, left: Infinity, right: -Infinity}[this.#layout()] ? 0 : 1;
    const sheet = this.#panes[side].sheet.getBoundingClientRect(), u = (clientX - sheet.left) / sheet.width, v = (clientY - sheet.top) / sheet.height;
    return this.#pictures[side] && [x, y, u, v].every(share => share >= 0 && share < 1) ? {u, v, side} : null;
  }

  #layout() {
    return !this.#pictures[1] ? "left" : !this.#pictures[0] ? "right" : this.#options.layout;
  }

  /** The size of the picture in its own pixels, and those of a pane and of the zoomed picture in the page's. */
  #sizes() {
    const largest = this.#pictures.reduce((a, b) => b && (!a || b.width > a.width) ? b : a);
    const frame = this.#options.size ?? [largest?.width ?? 1, largest?.height ?? 1];
    const pane = [this.#element.clientWidth / (this.#layout() === "side" ? 2 : 1), this.#element.clientHeight];
    const scale = this.#zoom * Math.min(pane[0] / frame[0], pane[1] / frame[1]);
    return {frame, pane, sheet: frame.map(pixels => pixels * scale)};
  }

  #magnification() {
    const {frame, sheet} = this.#sizes();
    return sheet[0] * devicePixelRatio / frame[0];
  }

  async #draw() {
    const {labels, stops, shading} = this.#options, layout = this.#layout(), shaded = layout === "left" ? 0 : 1;
    const ldr = this.#pictures.findLast(picture => picture?.encoding === "srgb") ?? null, last = this.#pictures[shaded];
    this.#legend.replaceChildren(...last ? legend(last, shading) : []);
    this.#place();
    await Promise.all(this.#panes.map((pane, side) => {
      const picture = layout === ["right", "left"][side] ? null : this.#pictures[side];
      pane.element.hidden = !picture;
      pane.tag.textContent = labels[side] ?? "";
      return picture && pane.draw(picture, side === shaded ? shading : "picture", stops, ldr);
    }));
  }

  #place() {
    const {pane, sheet} = this.#sizes();
    // A picture that is smaller than its pane stays in the middle, and a larger one leaves no gap.
    const limits = sheet.map((length, i) => length > pane[i] ? pane[i] / length / 2 : 0.5);
    this.#center = this.#center.map((place, i) => clamp(place, limits[i], 1 - limits[i]));
    const [left, top] = this.#center.map((place, i) => pane[i] / 2 - place * sheet[i]);
    const style = {left: left + "px", top: top + "px", width: sheet[0] + "px", height: sheet[1] + "px", imageRendering: this.#magnification() >= 3 ? "pixelated" : "auto"};
    for (const sheet of [...this.#panes.map(pane => pane.sheet), this.overlay]) Object.assign(sheet.style, style);
    this.#element.dataset.layout = this.#layout();
    this.#element.style.setProperty("--split", percent(this.#split));
    this.#divider.ariaValueNow = (100 * this.#split).toFixed(0);
    this.#read();
  }

  #read() {
    const probe = this.#probe, nits = (/** @type {number} */ n) => n.toFixed(n < 10 ? 2 : n < 100 ? 1 : 0);
    const parts = this.#pictures.flatMap((picture, side) => {
      if (!probe || !picture) return [];
      const {codes, luminance} = picture.at(probe.u, probe.v), clipped = picture.encoding === "srgb" && Math.max(...codes) >= picture.clippedCode;
      return make("span", "", make("b", "", this.#options.labels[side]?.split(" · ")[0] ?? ""), ` RGB ${codes.join(" ")}, `, make("b", "", nits(luminance)), clipped ? " nits, clipped" : " nits");
    });
    if (probe) parts.unshift(make("span", "", this.#sizes().frame.map((pixels, i) => Math.floor(pixels * (i ? probe.v : probe.u))).join(", ")));
    if (this.#zoom !== 1) parts.unshift(make("span", "", `${(100 * this.#magnification()).toFixed(0)}%`));
    this.#readout.replaceChildren(...parts);
  }

  /**
   * @param {number} right In the page's pixels.
   * @param {number} down
   */
  #pan(right, down) {
    const {sheet} = this.#sizes();
    this.#center = [this.#center[0] + right / sheet[0], this.#center[1] + down / sheet[1]];
    this.#place();
  }

  /** @param {number} split */
  #divide(split) {
    this.#split = clamp(split, 0, 1);
    this.#place();
  }

  #listen() {
    const element = this.#element, divider = this.#divider;
    let claimedPress = false;
    const probe = (/** @type {Pointer | null} */ pointer) => {
      this.#probe = pointer && this.pointAt(pointer);
      this.#read();
    };
    element.addEventListener("pointermove", probe);
    element.addEventListener("pointerleave", () => probe(null));
    element.addEventListener("pointerdown", event => {
      probe(event);
      claimedPress = this.claims(event);
      if (!claimedPress && event.button < 2) follow(element, event, (_, dx, dy) => this.#pan(-dx, -dy));
    });
    element.addEventListener("dblclick", () => claimedPress || this.fit());
    element.addEventListener("wheel", event => {
      if (this.claims(event)) return;
      const before = this.#zoom, pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      this.zoomBy(2 ** (-pixels / 240), this.pointAt(event));
      if (this.#zoom !== before || before > 1) event.preventDefault(); // Else the page may scroll.
    }, {passive: false});
    element.addEventListener("keydown", event => {
      const STEP = 48, action = {
        "ArrowLeft": () => this.#pan(-STEP, 0), "ArrowRight": () => this.#pan(STEP, 0), "ArrowUp": () => this.#pan(0, -STEP), "ArrowDown": () => this.#pan(0, STEP),
        "+": () => this.zoomBy(Math.SQRT2), "=": () => this.zoomBy(Math.SQRT2), "-": () => this.zoomBy(Math.SQRT1_2), "0": () => this.fit(), "1": () => this.actualSize(),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || this.claims(event)) return;
      event.preventDefault();
      action();
      this.#probe = {u: this.#center[0], v: this.#center[1]}; // With no pointer, the middle is read.
      this.#read();
    });

    divider.addEventListener("pointerdown", event => {
      event.stopPropagation();
      follow(divider, event, ({clientX}) => this.#divide((clientX - element.getBoundingClientRect().left) / element.clientWidth));
    });
    divider.addEventListener("keydown", event => {
      const step = {ArrowLeft: -0.02, ArrowDown: -0.02, ArrowRight: 0.02, ArrowUp: 0.02, PageDown: -0.1, PageUp: 0.1, Home: -1, End: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      event.stopPropagation();
      this.#divide(this.#split + step);
    });
  }
}

/**
 * Reports each move of a pointer from its press to its release.
 * @param {HTMLElement} element
 * @param {PointerEvent} press
 * @param {(pointer: Pointer, dx: number, dy: number) => void} moved
 */
function follow(element, press, moved) {
  const drag = new AbortController();
  let last = press;
  element.setPointerCapture(press.pointerId);
  element.addEventListener("pointermove", event => {
    if (event.pointerId !== press.pointerId) return;
    moved(event, event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  }, {signal: drag.signal});
  for (const end of ["pointerup", "pointercancel"]) element.addEventListener(end, () => drag.abort(), {signal: drag.signal});
}
