// The header and the notices: what is saved, and what has gone wrong.

import {make} from "../../web/dom.js";
import {byId, find, setText} from "./elements.js";

/** @import {Server} from "./server.js" */
/** @import {Command, State} from "./types.js" */

/** @param {Server} server */
export function listenToHeader(server) {
  for (const command of ["save", "undo", "redo", "revert"]) byId(command).addEventListener("click", () => server.send({do: command}));
  for (const button of byId("conflict").querySelectorAll("button")) button.addEventListener("click", () => server.send({do: "resolve", value: button.value}));
  byId("download").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([server.state?.text ?? ""]));
    Object.assign(make("a", ""), {href, download: server.state?.file}).click();
  });
  addEventListener("beforeunload", event => server.state?.unsaved && event.preventDefault());
}

/** @param {State} state */
export function showStatus(state) {
  document.title = `${state.unsaved ? "• " : ""}${state.folder}/${state.file} · Keel studio`;
  setText(byId("folder"), state.folder + "/");
  setText(byId("file"), state.file);
  byId("unsaved").hidden = !state.unsaved;
  byId("download").hidden = !state.unsaved || !document.body.matches(".stopped, .cannot-save");
  Object.assign(byId("undo"), {disabled: !state.undo, title: `Undo ${state.undo} (Ctrl+Z)`});
  Object.assign(byId("redo"), {disabled: !state.redo, title: `Redo ${state.redo} (Ctrl+Shift+Z)`});
  notify("problem", state.problem);
  notify("conflict", state.conflicts ? `${state.file} was changed elsewhere, in what you changed too: ${state.conflicts.join(", ")}.` : "");
  const warnings = state.warnings ?? [], list = find("#warnings ul", HTMLElement);
  notify("warnings", warnings.length === 0 ? "" : warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`);
  if (list.textContent !== warnings.join("")) list.replaceChildren(...warnings.map(warning => make("li", "", warning)));
}

/**
 * @param {string} id
 * @param {string} text
 */
function notify(id, text) {
  byId(id).hidden = !text;
  setText(byId(id).firstElementChild, text);
}

/** @param {boolean} reachable */
export function showReach(reachable) {
  byId("stopped").hidden = reachable;
  document.body.classList.toggle("stopped", !reachable);
  for (const part of document.querySelectorAll("nav, aside")) part.toggleAttribute("inert", !reachable);
}

/**
 * A message stays until the next edit.
 * @param {Command} command
 * @param {string} message
 * @param {boolean} failed
 */
export function showAnswer(command, message, failed) {
  if (!message && ["select", "click", "outline", "search", "compare"].includes(command.do)) return;
  if (command.do === "save") document.body.classList.toggle("cannot-save", failed);
  const line = byId("message");
  line.classList.toggle("error", failed);
  line.title = message;
  line.replaceChildren(...command.do === "save" && !failed ? ["Saved. To draw it: ", make("code", "", message)] : [message]);
}
