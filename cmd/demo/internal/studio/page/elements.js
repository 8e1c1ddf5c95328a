// Finds elements, and changes them without disturbing the focus or a drag.

import {clamp, decodeSRGB, encodeSRGB} from "../../web/color.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = id => find("#" + id, HTMLElement);

/**
 * Gives a parent these children, and leaves alone those that it already has in order.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function reconcile(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
}

/**
 * Keeps what was made for one showing until the next, and no longer.
 * @template T
 */
export class Recycler {
  /** @type {Map<string, T>} */
  #last = new Map();
  /** @type {Map<string, T>} */
  #next = new Map();

  /**
   * @param {string} key
   * @param {() => T} create
   */
  get(key, create) {
    const thing = this.#last.get(key) ?? create();
    this.#last.delete(key);
    this.#next.set(key, thing);
    return thing;
  }

  finish() {
    [this.#last, this.#next] = [this.#next, new Map()];
  }
}

/**
 * Leaves the same text alone, so that a screen reader does not repeat it, and a selection in it stays.
 * @param {Element | null} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/** @param {number[]} linear */
export const toHex = linear => "#" + linear.map(v => Math.round(255 * encodeSRGB(clamp(v, 0, 1))).toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = hex => [1, 3, 5].map(at => Number(decodeSRGB(parseInt(hex.slice(at, at + 2), 16) / 255).toPrecision(3)));
