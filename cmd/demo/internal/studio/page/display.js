// Chooses the pictures that the view and the scopes show, as the toolbar above them says.

import {percent} from "../../web/dom.js";
import {decode} from "../../web/picture.js";
import {Scopes} from "../../web/scopes.js";
import {View, hdrScreen} from "../../web/view.js";
import {byId, find, setText} from "./elements.js";
import {Feed} from "./feed.js";

/** @import {Picture} from "../../web/picture.js" */
/** @import {Shading} from "../../web/shading.js" */
/** @import {Frame} from "./feed.js" */
/** @import {Server} from "./server.js" */
/** @import {Header} from "./types.js" */

export class Display {
  view = new View(byId("view"));
  /** @type {(header: Header) => void} */
  onPicture = () => {};

  #server;
  #form = find("#display", HTMLFormElement);
  #scopes = new Scopes(byId("scopes"));
  #main = new Feed("main", () => this.#show());
  #other = new Feed("other", () => this.#show());
  /** @type {{picture: Picture, name: string} | null} */
  #reference = null;
  /** @type {Header | null} */
  #shown = null;

  /** @param {Server} server */
  constructor(server) {
    this.#server = server;
    const picker = find("#reference", HTMLInputElement), against = find("[name=against]", HTMLSelectElement);
    find("[name=signal][value=hdr]", HTMLInputElement).checked = hdrScreen.matches;
    this.#form.addEventListener("input", () => this.#choose());
    against.addEventListener("change", () => {
      server.send({do: "compare", value: this.#choices().rendered ? against.value : ""});
      if (against.value === "image" && !this.#reference) picker.click();
    });
    picker.addEventListener("change", () => this.#loadReference(picker.files?.[0]));
    byId("pick-reference").addEventListener("click", () => picker.click());
    for (const command of ["keep", "swap"]) byId(command).addEventListener("click", () => server.send({do: command}));
    new ResizeObserver(() => this.#choose()).observe(byId("view"));
    server.send({do: "compare", value: ""});
  }

  #choices() {
    const data = new FormData(this.#form), against = String(data.get("against"));
    return {
      against, rendered: against === "kept" || against === "traced",
      signal: /** @type {"ldr" | "hdr"} */ (find("[name=signal]:checked", HTMLInputElement).value),
      layout: /** @type {"wipe" | "side"} */ (data.get("layout")), shading: /** @type {Shading} */ (data.get("shading")),
      stops: Number(data.get("stops")), scopes: data.has("scopes"),
    };
  }

  #choose() {
    const {against, rendered, signal, shading, stops, scopes} = this.#choices(), both = against === "signals" || shading === "warnings";
    byId("layouts").hidden = !against;
    byId("looks").hidden = against !== "kept";
    byId("pick-reference").hidden = against !== "image";
    byId("dim").hidden = signal === "ldr" && against !== "signals";
    byId("dim").style.setProperty("--share", percent(stops / 4));
    byId("scopes").hidden = !scopes;
    const COARSEST = 64, width = COARSEST * Math.ceil(byId("view").clientWidth * devicePixelRatio / COARSEST);
    this.#main.want(both ? ["ldr", "hdr"] : [signal], width);
    this.#other.want(rendered ? [signal] : [], width);
    this.#show();
  }

  /** @param {File | undefined} file */
  async #loadReference(file) {
    if (!file) return;
    try {
      this.#reference = {picture: await decode(file, this.#main.frame?.header), name: file.name};
      this.#show();
    } catch {
      this.#server.onAnswer({do: "compare"}, `The browser cannot read ${file.name} as a picture.`, true);
    }
  }

  /** @param {Header} header */
  #hdrLabel({paperWhite, peak}) {
    const {stops, shading} = this.#choices(), white = paperWhite * 2 ** stops;
    return shading !== "picture" || white >= peak || hdrScreen.matches && stops === 0 ? "HDR" : `HDR · clipped here at ${white.toFixed(0)} nits`;
  }

  /**
   * Returns the right side and its label. While the renderer is yet to draw that, the left stands in for it.
   * @param {Frame} main
   * @returns {[Picture | null, string]}
   */
  #rightOf(main) {
    const {against, rendered, signal} = this.#choices(), other = this.#other.frame;
    if (against === "signals") return [main.hdr, this.#hdrLabel(main.header)];
    if (against === "image" && this.#reference) return [this.#reference.picture, this.#reference.name];
    if (!rendered) return [null, ""];
    const name = against === "kept" ? "Kept look" : "Path tracer", basis = against === "kept" ? "framed" : "lit";
    if (other?.header.source !== against || other.header[basis] !== main.header[basis]) return [main[signal], name + " · waiting"];
    return [other[signal], against === "traced" ? `${name} · ${other.header.samples} samples` : other.header.final ? name : name + " · refining"];
  }

  async #show() {
    const main = this.#main.frame, {against, signal, layout, shading, stops, scopes} = this.#choices();
    const left = main?.[against === "signals" ? "ldr" : signal];
    if (!main || !left) return;
    const [right, label] = this.#rightOf(main), own = against === "signals" ? "LDR" : right ? "Live" : signal === "ldr" ? "LDR" : this.#hdrLabel(main.header);
    // The warnings mark on the HDR picture what LDR loses.
    const warned = shading === "warnings" && !right && main.ldr && main.hdr;
    if (scopes) this.#scopes.show(main[signal] ?? left);
    const set = this.view.set({layout: warned ? "right" : layout, labels: warned ? ["LDR", "HDR"] : [own, label], shading, stops: byId("dim").hidden ? 0 : stops, size: main.header.size});
    await Promise.all([set, warned ? this.view.show(main.ldr, main.hdr) : this.view.show(left, right)]);
    this.onPicture(this.#shown = main.header);
    this.showProgress();
  }

  showProgress() {
    const header = this.#shown, server = this.#server, progress = byId("progress");
    const settled = Boolean(header?.final && header.revision >= (server.state?.revision ?? 0) && !server.behind && !server.state?.loading);
    progress.classList.toggle("settled", settled);
    progress.title = server.state?.device ?? "";
    const stage = server.state?.loading ? "Loading" : settled ? "Settled" : "Refining";
    setText(progress, document.body.matches(".stopped") ? "Stopped" : header ? `${stage} · ${header.size.join(" × ")}` : "Compiling shaders…");
  }
}
