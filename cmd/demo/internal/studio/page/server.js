// Talks to the studio. Commands go one at a time, and those that wait are merged, so a drag never builds up a queue.

/** @import {Command, Motion, State} from "./types.js" */

export class Server {
  /** @type {(state: State) => void} */
  onState = () => {};
  /** @type {(command: Command, message: string, failed: boolean) => void} */
  onAnswer = () => {};
  onBusy = () => {};
  /** @type {(reachable: boolean) => void} */
  onReach = () => {};

  /** @type {State | null} */
  state = null;

  /** @type {Command[]} */
  #queue = [];
  #sending = false;
  #awaitedState = 0;
  #page = Math.random().toString(36).slice(2);
  #gestures = 0;

  /** Whether the state lacks the effect of some command. */
  get behind() {
    return this.#sending || (this.state?.number ?? 0) < this.#awaitedState;
  }

  /** Makes the next edit a step of its own, even if it is of the same field as the last. */
  endGesture() {
    this.#gestures++;
  }

  /** @param {Command} command */
  send(command) {
    command.gesture = [this.#page, this.#gestures, command.item, command.field].join(" ");
    const last = this.#queue.at(-1), continues = last?.do === command.do && last.gesture === command.gesture;
    if (continues && last.motion && command.motion) {
      addMotion(last.motion, command.motion);
    } else if (continues && (command.do === "set" && command.value !== null || command.do === "drag" || command.do === "search")) {
      Object.assign(last, command);
    } else {
      this.#queue.push(command);
    }
    if (!this.#sending) this.#drain();
  }

  /**
   * @param {string} field
   * @param {File} file
   */
  upload(field, file) {
    return this.#post({do: "upload"}, `file/${field}?${new URLSearchParams({name: file.name})}`, file);
  }

  async #drain() {
    this.#sending = true;
    this.onBusy();
    for (let command; (command = this.#queue.shift());) await this.#post(command, "command", JSON.stringify(command));
    this.#sending = false;
    this.#tell();
  }

  /**
   * @param {Command} command
   * @param {string} path
   * @param {BodyInit} body
   */
  async #post(command, path, body) {
    try {
      const response = await fetch(path, {method: "POST", body});
      if (!response.ok) return this.onAnswer(command, await response.text(), true);
      const {state, message = "", error} = await response.json();
      this.#awaitedState = Math.max(this.#awaitedState, state);
      this.onAnswer(command, error ?? message, Boolean(error));
    } catch {
      this.onAnswer(command, "The studio did not answer.", true);
    }
  }

  #tell() {
    if (this.state) this.onState(this.state);
  }

  /** Asks for each new state, for as long as the page is open. */
  async follow() {
    for (let after = -1; ;) {
      const response = await fetch(`state?after=${after}`).catch(() => null);
      /** @type {State | null} */
      const state = response?.ok ? await response.json().catch(() => null) : null;
      this.onReach(Boolean(state));
      after = state?.number ?? -1;
      this.state = state ?? this.state;
      this.#tell();
      await pause(state ? 30 : 2000); // Building panels for every step of a drag would slow the pictures.
    }
  }
}

/** @param {number} milliseconds */
export const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/**
 * @param {Motion} sum
 * @param {Motion} more
 */
function addMotion(sum, more) {
  for (const key of /** @type {const} */ (["orbit", "look", "pan", "fly"])) sum[key] = more[key]?.map((x, i) => x + (sum[key]?.[i] ?? 0)) ?? sum[key];
  sum.zoom = (sum.zoom ?? 0) + (more.zoom ?? 0);
}
