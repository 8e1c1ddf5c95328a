// Lists what is in the scene. It is one stop for the Tab key, and the arrows move within it.

import {make} from "../../web/dom.js";
import {Recycler, byId, find, reconcile, setText, toHex} from "./elements.js";

/** @import {Server} from "./server.js" */
/** @import {Entry, State} from "./types.js" */

export class Outliner {
  #element = byId("outliner");
  #search = find("#find", HTMLInputElement);
  #server;
  /** @type {Recycler<HTMLElement>} */
  #made = new Recycler();
  #selected = "";

  /** @param {Server} server */
  constructor(server) {
    this.#server = server;
    this.#search.addEventListener("input", () => server.send({do: "search", value: this.#search.value}));
    server.send({do: "search", value: ""});
    find("nav", HTMLElement).addEventListener("keydown", event => {
      const rows = [this.#search, ...this.#rows()], at = rows.findIndex(row => row === event.target);
      const next = at < 0 ? undefined : {ArrowUp: at - 1, ArrowDown: at + 1, ...at > 0 && {Home: 1, End: rows.length - 1}}[event.key];
      if (next === undefined) return;
      event.preventDefault();
      rows[next]?.focus();
    });
  }

  focus() {
    this.#rows().find(row => row.tabIndex === 0)?.focus();
  }

  #rows() {
    return /** @type {HTMLElement[]} */ ([...this.#element.querySelectorAll("summary, [open] .entry")]);
  }

  /** @param {State} state */
  show({outliner, inspector, through}) {
    const searching = this.#search.value !== "";
    reconcile(this.#element, outliner.filter(heading => heading.entries).map(({title, entries, more}) => {
      const section = this.#made.get(`${title} ${searching}`, () => {
        return Object.assign(make("details", "", make("summary", "", title), make("div", "")), {open: searching || title !== "Objects"});
      });
      const rows = (entries ?? []).map(entry => this.#row(entry, entry.item === through, entry.item === inspector.item));
      if (this.#selected !== inspector.item && entries?.some(entry => entry.item === inspector.item)) section.setAttribute("open", "");
      reconcile(section.children[1], more ? [...rows, make("p", "note", "Search to find the rest.")] : rows);
      return section;
    }));
    this.#made.finish();

    const rows = this.#rows(), current = rows.find(row => row.ariaCurrent === "true");
    for (const row of rows) row.tabIndex = row === (current ?? rows[0]) ? 0 : -1;
    if (this.#selected !== inspector.item) current?.scrollIntoView({block: "nearest"});
    this.#selected = inspector.item;
  }

  /**
   * @param {Entry} entry
   * @param {boolean} seenThrough
   * @param {boolean} selected
   */
  #row({item, label, kind, color, hidden}, seenThrough, selected) {
    const row = this.#made.get(item, () => {
      const button = make("button", "entry", make("i", ""), make("span", "", make("span", ""), make("span", "")), make("small", ""));
      button.dataset.item = item;
      button.addEventListener("click", () => this.#server.send({do: "select", item}));
      button.addEventListener("dblclick", () => this.#server.state?.through === item || this.#server.send({do: "frame"}));
      return button;
    });
    const [dot, name, note] = /** @type {HTMLElement[]} */ ([...row.children]);
    dot.hidden = !color;
    dot.style.background = color ? toHex(color) : "";
    const letters = [...row.title = label], TAIL = 8; // Long names often differ only at their ends.
    setText(name.firstElementChild, letters.slice(0, -TAIL).join(""));
    setText(name.lastElementChild, letters.slice(-TAIL).join(""));
    setText(note, seenThrough ? "viewing" : kind);
    row.classList.toggle("off", hidden);
    row.ariaCurrent = String(selected);
    return row;
  }
}
