// The browser's own inputs, of which the controls are made. None takes a new value while it is being used.

import {clamp} from "../../web/color.js";
import {make, percent} from "../../web/dom.js";

/** @import {Field} from "./types.js" */

/**
 * @param {string} type
 * @param {Record<string, string | boolean>} [properties]
 * @returns {HTMLInputElement}
 */
export const input = (type, properties) => Object.assign(make("input", ""), {type}, properties);

/**
 * An input that is typed in. Enter or leaving it accepts the text, and Escape takes it back.
 * @param {"text" | "number"} type
 * @param {string} name
 * @param {(text: string) => void} accept
 */
export function box(type, name, accept) {
  const element = input(type, {ariaLabel: name, step: "any", spellcheck: false});
  let shown = "";
  const settle = () => {
    delete element.dataset.typed;
    element.value = shown;
  };
  element.addEventListener("input", () => element.dataset.typed = "");
  element.addEventListener("blur", settle);
  element.addEventListener("keydown", event => event.key === "Escape" && settle());
  element.addEventListener("change", () => {
    if (type === "text" || element.value !== "") accept(shown = element.value);
    settle();
  });
  return {element, show(/** @type {string | number} */ value) {
    shown = String(value);
    if (!("typed" in element.dataset) && element.value !== shown) element.value = shown;
  }};
}

/**
 * @param {Field} field
 * @param {(value: number) => void} moved
 */
export function slider({min, max, step, label, unit = ""}, moved) {
  const LOG_STEPS = 240, logarithmic = step === 0;
  const element = input("range", {ariaLabel: label, ...logarithmic ? {min: "0", max: `${LOG_STEPS}`} : {min: `${min}`, max: `${max}`, step: `${step}`}});
  const paint = (/** @type {number} */ value) => {
    element.style.setProperty("--share", percent((element.valueAsNumber - Number(element.min)) / (Number(element.max) - Number(element.min))));
    element.ariaValueText = `${value} ${unit}`;
  };
  element.addEventListener("input", () => {
    const value = logarithmic ? Number((min * (max / min) ** (element.valueAsNumber / LOG_STEPS)).toPrecision(3)) : element.valueAsNumber;
    paint(value);
    moved(value);
  });
  return {element, show(/** @type {number} */ value) {
    if (element.matches(":active")) return;
    element.valueAsNumber = logarithmic ? LOG_STEPS * Math.log(clamp(value, min, max) / min) / Math.log(max / min) : value;
    paint(value);
  }};
}
