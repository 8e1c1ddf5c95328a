// Asks for each new picture of a series once the last has been shown, so that a slow page skips some and never lags.

import {decode} from "../../web/picture.js";
import {pause} from "./server.js";

/** @import {Picture} from "../../web/picture.js" */
/** @import {Header} from "./types.js" */
/** @typedef {{header: Header, ldr: Picture | null, hdr: Picture | null}} Frame */

export class Feed {
  /** @type {Frame | null} */
  frame = null;

  #name;
  #show;
  #query = "";
  #request = new AbortController();

  /**
   * @param {string} name
   * @param {() => Promise<unknown>} show
   */
  constructor(name, show) {
    this.#name = name;
    this.#show = show;
  }

  /**
   * Says which signals are needed, if any, and how wide. The latest picture then comes again.
   * @param {string[]} signals
   * @param {number} width
   */
  want(signals, width) {
    const query = signals.length > 0 ? [...signals, `width=${width}`].join("&") : "";
    if (query === this.#query) return;
    this.#query = query;
    this.#request.abort();
    this.#request = new AbortController();
    if (query) this.#follow(query, this.#request.signal);
    else this.frame = null;
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  async #follow(query, signal) {
    for (let after = 0; !signal.aborted;) {
      const form = await fetch(`picture/${this.#name}?after=${after}&${query}`, {signal}).then(response => response.formData()).catch(() => null);
      if (!form) {
        await pause(2000);
        continue;
      }
      /** @type {Header} */
      const header = JSON.parse(String(form.get("header")));
      const [ldr, hdr] = await Promise.all([form.get("ldr"), form.get("hdr")].map(file => file instanceof Blob ? decode(file, header) : null));
      if (signal.aborted) return;
      after = header.serial;
      this.frame = {header, ldr, hdr};
      await this.#show();
    }
  }
}
