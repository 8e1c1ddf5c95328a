// A control for each kind of field.

import {make} from "../../web/dom.js";
import {fromHex, setText, toHex} from "./elements.js";
import {box, input, slider} from "./inputs.js";
import {wheel} from "./wheel.js";

/** @import {Field} from "./types.js" */
/** @typedef {(field: Field, send: (value: unknown) => void) => {parts: HTMLElement[], show: (value: any, automatic?: number) => void}} Control */

/** @type {Record<Exclude<Field["kind"], "button">, Control>} */
export const CONTROLS = {
  number(field, send) {
    const range = slider(field, value => {
      amount.show(value);
      send(value);
    });
    const amount = box("number", `${field.label}, as a number`, text => send(Number(text)));
    const parts = [range.element, make("span", "amount", amount.element, make("small", "", field.unit ?? ""))];
    const [word] = field.choices ?? [], instead = input("checkbox", {ariaLabel: `${field.label}: ${word}`});
    instead.addEventListener("change", () => send(instead.checked ? word : Number(amount.element.placeholder)));
    return {parts: word ? [make("label", "", instead, word), ...parts] : parts, show(value, automatic) {
      instead.checked = value === word;
      amount.element.placeholder = word ? String(automatic) : "";
      amount.show(instead.checked ? "" : value);
      if (!instead.checked) range.show(value);
    }};
  },

  vector(field, send) {
    /** @type {number[]} */
    let shown = [];
    const boxes = ["X", "Y", "Z"].map((axis, i) => box("number", `${field.label} ${axis}`, text => send(shown = shown.with(i, Number(text)))));
    return {parts: boxes.map(b => b.element), show: value => (shown = value).forEach((/** @type {number} */ x, /** @type {number} */ i) => boxes[i].show(Number(x.toFixed(3))))};
  },

  color(_, send) {
    const picker = input("color");
    let sent = "";
    picker.addEventListener("input", () => send(fromHex(sent = picker.value)));
    picker.addEventListener("change", () => sent = "");
    return {parts: [picker], show: value => sent || (picker.value = toHex(value))};
  },

  wheel,

  toggle(_, send) {
    const checkbox = input("checkbox");
    checkbox.addEventListener("change", () => send(checkbox.checked));
    return {parts: [checkbox], show: value => checkbox.checked = value};
  },

  choice({choices = []}, send) {
    const select = make("select", "", ...choices.map(choice => new Option(choice, choice)));
    select.addEventListener("change", () => send(select.value));
    return {parts: [select], show: value => select.value === value || (select.value = value)};
  },

  text(field, send) {
    const {element, show} = box("text", field.label, send);
    return {parts: [element], show};
  },

  file({choices = []}, send) {
    const picker = input("file", {accept: choices.join(), hidden: true}), button = make("button", "");
    button.addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) send(picker.files[0]);
      picker.value = "";
    });
    return {parts: [button, picker], show: name => setText(button, name || `Choose ${choices.join(" or ")}…`)};
  },
};
