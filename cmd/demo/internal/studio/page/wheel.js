// A colourist's wheel. The puck shifts the channels against each other, and the slider moves all three.

import {clamp} from "../../web/color.js";
import {make, percent} from "../../web/dom.js";
import {box, slider} from "./inputs.js";
import {drag} from "./navigation.js";

/** @import {Control} from "./controls.js" */

/** The ways to red, green and blue on the disc, right and down. They run as on a vectorscope. */
const AXES = [0, 1, 2].map(i => [-Math.sin(i * 2 * Math.PI / 3), -Math.cos(i * 2 * Math.PI / 3)]);

/** What a channel gains at the rim, as a share of its range. */
const REACH = 0.15;

/** The puck moves slower than the pointer, since small shifts show. */
const GEARING = 0.5;

/** @type {Control} */
export function wheel(field, send) {
  const puck = make("i", ""), disc = make("div", "disc", puck), reach = REACH * (field.max - field.min);
  let rgb = [0, 0, 0];
  const mean = () => (rgb[0] + rgb[1] + rgb[2]) / 3;
  const place = () => [0, 1].map(axis => rgb.reduce((sum, v, i) => sum + v * AXES[i][axis], 0) / (1.5 * reach));
  const show = (/** @type {number[]} */ value) => {
    rgb = value;
    const [x, y] = place(), beyond = Math.max(Math.hypot(x, y), 1);
    Object.assign(puck.style, {left: percent(0.5 + 0.45 * x / beyond), top: percent(0.5 + 0.45 * y / beyond)});
    boxes.forEach((b, i) => b.show(rgb[i]));
    master.show(mean());
  };
  const change = (/** @type {number[]} */ value) => {
    show(value.map(v => Number(clamp(v, field.min, field.max).toFixed(3))));
    send(rgb);
  };
  const master = slider({...field, step: 0.005}, level => change(rgb.map(v => v - mean() + level)));
  const boxes = ["red", "green", "blue"].map((name, i) => box("number", `${field.label}, ${name}`, text => change(rgb.with(i, Number(text)))));

  disc.addEventListener("pointerdown", press => {
    const level = mean(), scale = GEARING * 2 / disc.clientWidth;
    let [x, y] = place();
    drag(disc, press, (_, dx, dy) => {
      const beyond = Math.max(Math.hypot(x += dx * scale, y += dy * scale), 1);
      [x, y] = [x / beyond, y / beyond];
      change(AXES.map(axis => level + reach * (x * axis[0] + y * axis[1])));
    });
  });
  disc.addEventListener("dblclick", () => change(rgb.map(mean)));
  return {parts: [disc, master.element, ...boxes.map(b => b.element)], show};
}
