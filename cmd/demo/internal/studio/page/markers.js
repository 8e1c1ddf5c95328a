// Shows where the lamps are, over the picture, and lets the pointer select and move them.

import {percent} from "../../web/dom.js";
import {byId} from "./elements.js";
import {drag} from "./navigation.js";

/** @import {View} from "../../web/view.js" */
/** @import {Server} from "./server.js" */
/** @import {Marker} from "./types.js" */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export class Markers {
  #layer = shape("svg", {"aria-hidden": "true"});
  #shown = "";

  /**
   * @param {View} view
   * @param {Server} server
   */
  constructor(view, server) {
    view.overlay.append(this.#layer);
    this.#layer.addEventListener("pointerdown", press => {
      const item = press.target instanceof SVGElement && press.target.dataset.item;
      if (!item || press.button !== 0) return;
      press.stopPropagation();
      server.send({do: "select", item});
      drag(byId("view"), press, event => {
        const at = view.pointAt(event);
        if (at) server.send({do: "drag", item, place: [at.u, at.v]});
      }, () => {});
    });
  }

  /**
   * @param {Marker[]} markers
   * @param {string} selected
   */
  show(markers, selected) {
    const showing = JSON.stringify([markers, selected]);
    if (showing === this.#shown) return;
    this.#shown = showing;
    this.#layer.replaceChildren(...markers.map(({item, name, place, aim}) => {
      const [x, y] = place.map(percent), [x2, y2] = aim.map(percent);
      return shape("g", {class: item === selected ? "selected" : ""},
        shape("line", {x1: x, y1: y, x2, y2}), shape("circle", {"cx": x, "cy": y, "r": "6", "data-item": item}, shape("title", {}, name)));
    }));
  }
}
