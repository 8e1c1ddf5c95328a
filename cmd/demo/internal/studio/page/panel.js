// Shows the groups of fields that the server describes.

import {make} from "../../web/dom.js";
import {CONTROLS} from "./controls.js";
import {Recycler, byId, reconcile, setText} from "./elements.js";

/** @import {Server} from "./server.js" */
/** @import {Field, Panel} from "./types.js" */
/** @typedef {{element: HTMLElement, update: (field: Field) => void}} Row */

export class PanelView {
  #element = byId("panel");
  #server;
  /** @type {Recycler<Row>} */
  #rows = new Recycler();
  /** @type {Map<string, HTMLDetailsElement>} Kept for good, so that each stays open or closed. */
  #groups = new Map();
  #item = "";

  /** @param {Server} server */
  constructor(server) {
    this.#server = server;
    for (const type of ["focusin", "pointerover"]) {
      this.#element.addEventListener(type, ({target}) => setText(byId("explanation"), target instanceof Element && target.closest("[data-help]")?.getAttribute("data-help") || ""));
    }
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.#element.querySelector("[open] :is(input, select, button)") ?? this.#element.querySelector("summary"))?.focus();
  }

  /**
   * @param {Panel} panel
   * @param {string} search Only fields that have all its words are shown.
   */
  show({item, groups}, search) {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean), hadFocus = this.#element.contains(document.activeElement);
    const shown = (groups ?? []).flatMap(({title, closed, fields}) => {
      const found = fields.filter(field => words.every(word => [field.id, field.help, title].join(" ").toLowerCase().includes(word)));
      if (found.length === 0) return [];
      const key = `${item === "settings"} ${words.length > 0} ${title}`;
      const group = this.#groups.get(key) ?? Object.assign(make("details", "", make("summary", "", title), make("div", "fields")), {open: !closed || words.length > 0});
      this.#groups.set(key, group);
      group.open ||= item !== this.#item && item !== "settings" && !closed;
      reconcile(group.children[1], found.map(field => this.#row(item, field)));
      return group;
    });
    reconcile(this.#element, shown.length > 0 ? shown : [make("p", "note", words.length > 0 ? "No setting has those words." : "Click on something in the picture, or in the outliner.")]);
    this.#rows.finish();
    this.#element.classList.toggle("wide", item === "settings");
    if (item !== this.#item) {
      this.#element.scrollTop = 0;
      setText(byId("explanation"), "");
    }
    if (hadFocus && document.activeElement === document.body) this.#element.querySelector("summary")?.focus();
    this.#item = item;
  }

  /**
   * @param {string} item
   * @param {Field} field
   */
  #row(item, field) {
    const row = this.#rows.get(JSON.stringify([item, {...field, value: null, automatic: null, changed: null}]), () => this.#makeRow(item, field));
    if (!this.#server.behind) row.update(field); // An old value would pull a control back.
    return row.element;
  }

  /**
   * @param {string} item
   * @param {Field} field
   * @returns {Row}
   */
  #makeRow(item, field) {
    const server = this.#server, id = "field-" + field.id;
    const send = (/** @type {unknown} */ value) => value instanceof File ? server.upload(field.id, value) : server.send({do: "set", item, field: field.id, value});
    const sendAlone = () => {
      server.endGesture();
      send(null);
      server.endGesture();
    };
    if (field.kind === "button") {
      const element = Object.assign(make("button", "", field.label), {id, onclick: sendAlone, ariaDescription: field.help});
      element.dataset.help = field.help ?? "";
      return {element, update() {}};
    }
    const {parts, show} = CONTROLS[field.kind](field, send);
    const first = parts.find(part => part.matches("input, select, button")) ?? parts[0];
    Object.assign(first, {id, ariaDescription: field.help});
    const reset = Object.assign(make("button", "reset", "↺"), {ariaLabel: `Reset ${field.label}`, title: "Take this out of the stage", onclick() {
      first.focus();
      sendAlone();
    }});
    const label = Object.assign(make("label", "", field.label), {htmlFor: id, title: field.label});
    const element = make("div", "field " + field.kind, label, make("div", "control", ...parts), reset);
    element.dataset.help = field.help ?? "";
    const update = (/** @type {Field} */ {value, automatic, changed}) => {
      element.classList.toggle("changed", changed);
      show(value, automatic);
    };
    update(field);
    return {element, update};
  }
}
