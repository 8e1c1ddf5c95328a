// Builds elements. What is given as a string stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A square of colour and what it stands for, in a legend.
 * @param {string} color
 * @param {string} meaning
 */
export function swatch(color, meaning) {
  const square = make("i", "");
  square.style.background = color;
  return make("span", "swatch", square, meaning);
}

/**
 * Puts pixels on a canvas, which takes their size.
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData} image
 */
export function fill(canvas, image) {
  if (canvas.width !== image.width || canvas.height !== image.height) Object.assign(canvas, {width: image.width, height: image.height});
  // The option keeps it in the CPU's memory, where its pixels are made.
  canvas.getContext("2d", {willReadFrequently: true})?.putImageData(image, 0, 0);
  return canvas;
}

/** @param {number} share */
export const percent = share => `${100 * share}%`;
