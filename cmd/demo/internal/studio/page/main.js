// Joins the parts of the page to the server, and has the keys that work anywhere.

import {Display} from "./display.js";
import {byId, find, setText} from "./elements.js";
import {Markers} from "./markers.js";
import {navigate} from "./navigation.js";
import {Outliner} from "./outliner.js";
import {PanelView} from "./panel.js";
import {Server} from "./server.js";
import {listenToHeader, showAnswer, showReach, showStatus} from "./status.js";

/** @import {Marker} from "./types.js" */

const server = new Server(), display = new Display(server), outliner = new Outliner(server), panel = new PanelView(server);
const markers = new Markers(display.view, server), settingSearch = find("#find-setting", HTMLInputElement);
/** @type {Marker[]} */
let lamps = [];

const tab = () => /** @type {"inspector" | "grade" | "settings"} */ (find("[name=tab]:checked", HTMLInputElement).value);

/** Only the scene's tab draws over the picture, so that the others show it clean. */
function showMarkers() {
  markers.show(tab() === "inspector" ? lamps : [], server.state?.inspector.item ?? "");
}

function show() {
  const state = server.state;
  if (!state) return;
  showStatus(state);
  outliner.show(state);
  setText(byId("title"), state.inspector.title);
  byId("title").hidden = tab() !== "inspector";
  settingSearch.hidden = tab() !== "settings";
  panel.show(state[tab()], settingSearch.hidden ? "" : settingSearch.value);
  showMarkers();
  display.showProgress();
}

/** @param {string} name */
function openTab(name) {
  find(`[name=tab][value=${name}]`, HTMLInputElement).checked = true;
  server.send({do: "outline", value: name === "inspector"});
  show();
}

server.onState = show;
server.onBusy = () => display.showProgress();
server.onReach = showReach;
server.onAnswer = (command, message, failed) => {
  showAnswer(command, message, failed);
  const selects = ["select", "add-light", "bookmark"].includes(command.do) || command.do === "click" && command.value === "select";
  if (selects && tab() !== "inspector") openTab("inspector");
};
display.onPicture = header => {
  lamps = header.markers;
  showMarkers();
};

navigate(display.view, server);
listenToHeader(server);
byId("tabs").addEventListener("change", () => openTab(tab()));
settingSearch.addEventListener("input", show);
byId("bookmark").addEventListener("click", () => server.send({do: "bookmark"}));
for (const button of byId("lamp-kinds").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    byId("lamp-kinds").hidePopover();
    server.send({do: "add-light", value: button.value});
  });
}
for (const type of ["pointerdown", "focusin"]) addEventListener(type, () => server.endGesture(), {capture: true});

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  "ctrl s": () => server.send({do: "save"}), "ctrl z": () => server.send({do: "undo"}),
  "ctrl shift z": () => server.send({do: "redo"}), "ctrl y": () => server.send({do: "redo"}),
  "f": () => server.send({do: "frame"}), "b": () => server.send({do: "bookmark"}),
  "v": () => byId("view").focus(), "o": () => outliner.focus(), "p": () => panel.focus(),
  "t": () => openTab({inspector: "grade", grade: "settings", settings: "inspector"}[tab()]),
  "/": () => (settingSearch.hidden ? byId("find") : settingSearch).focus(), "?": () => byId("help").togglePopover(),
};

addEventListener("keydown", event => {
  const control = event.ctrlKey || event.metaKey, name = (control ? event.shiftKey ? "ctrl shift " : "ctrl " : "") + event.key.toLowerCase();
  const target = event.target instanceof HTMLElement ? event.target : document.body, typed = target.matches("[data-typed]");
  if (!Object.hasOwn(SHORTCUTS, name) || event.altKey || !control && target.matches("select, [type=text], [type=search]")) return;
  if (typed && name !== "ctrl s") return; // The box has an undo of its own.
  if (typed) target.dispatchEvent(new Event("change"));
  event.preventDefault();
  SHORTCUTS[name]();
});

openTab("inspector");
server.follow();
