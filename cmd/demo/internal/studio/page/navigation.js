// Turns the pointer and the keys in the picture into motions of the camera, and into clicks.

import {byId} from "./elements.js";

/** @import {View} from "../../web/view.js" */
/** @import {Server} from "./server.js" */
/** @import {Motion} from "./types.js" */

const RADIANS_PER_HEIGHT = 3;
const CLICK_PIXELS = 4; // A press that moves further is a drag.
const FLY_SPEED = 0.7; // In distances to the target each second.

/** @type {Record<string, number[]>} By their places on the keyboard. */
const FLY_KEYS = {KeyD: [1, 0, 0], KeyA: [-1, 0, 0], KeyE: [0, 1, 0], KeyQ: [0, -1, 0], KeyW: [0, 0, 1], KeyS: [0, 0, -1]};

/** @type {Record<string, Motion>} */
const STEP_KEYS = {
  ArrowLeft: {orbit: [0.1, 0]}, ArrowRight: {orbit: [-0.1, 0]}, ArrowUp: {orbit: [0, 0.1]}, ArrowDown: {orbit: [0, -0.1]},
  PageUp: {zoom: -0.25}, PageDown: {zoom: 0.25},
};

/**
 * Reports each move of a pointer from its press to its release, and then whether it was a click.
 * @param {HTMLElement} element
 * @param {PointerEvent} press
 * @param {(event: PointerEvent, dx: number, dy: number) => void} dragged
 * @param {() => void} [clicked]
 */
export function drag(element, press, dragged, clicked) {
  const listening = new AbortController(), {signal} = listening;
  let last = press;
  element.setPointerCapture(press.pointerId);
  element.addEventListener("pointermove", event => {
    const dx = event.clientX - last.clientX, dy = event.clientY - last.clientY;
    if (event.pointerId !== press.pointerId || clicked && last === press && Math.hypot(dx, dy) < CLICK_PIXELS) return;
    dragged(event, dx, dy);
    last = event;
  }, {signal});
  element.addEventListener("pointerup", () => last === press && clicked?.(), {signal});
  element.addEventListener("lostpointercapture", () => listening.abort(), {signal});
}

/**
 * @param {View} view
 * @param {Server} server
 */
export function navigate(view, server) {
  const element = byId("view"), move = (/** @type {Motion} */ motion) => server.send({do: "move", motion});
  const click = (/** @type {MouseEvent} */ event, /** @type {string} */ purpose) => {
    const at = view.pointAt(event);
    if (at) server.send({do: "click", value: purpose, place: [at.u, at.v]});
  };
  // With Ctrl, the pointer magnifies the picture, as does a pinch.
  view.claims = event => event instanceof KeyboardEvent ? event.key in STEP_KEYS && !event.shiftKey : !event.ctrlKey && !event.metaKey;

  element.addEventListener("contextmenu", event => event.preventDefault());
  element.addEventListener("dblclick", event => view.claims(/** @type {PointerEvent} */ (event)) && click(event, "turn"));
  element.addEventListener("pointerdown", press => {
    if (!view.claims(press)) return;
    drag(element, press, (_, dx, dy) => {
      const heights = [dx, dy].map(pixels => pixels / element.clientHeight), radians = heights.map(h => h * RADIANS_PER_HEIGHT);
      move(press.button === 2 ? {look: radians} : press.button === 1 || press.shiftKey ? {pan: heights} : {orbit: radians});
    }, () => press.button === 0 && click(press, press.shiftKey ? "aim" : "select"));
  });
  element.addEventListener("wheel", event => {
    event.preventDefault();
    if (view.claims(event)) move({zoom: event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32) / 600});
  }, {passive: false});
  element.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target !== element) return;
    if (view.claims(event)) move({...STEP_KEYS[event.key]});
    else if (event.key === "Enter") server.send({do: "click", value: event.shiftKey ? "aim" : "select", place: [0.5, 0.5]});
    else return;
    event.preventDefault();
  });
  fly(element, move);
}

/**
 * Moves the camera for as long as keys are held.
 * @param {HTMLElement} element
 * @param {(motion: Motion) => void} move
 */
function fly(element, move) {
  /** @type {Set<string>} */
  const held = new Set();
  let hurry = false, last = 0, request = 0;
  const step = () => {
    const now = performance.now(), distance = FLY_SPEED * (hurry ? 4 : 1) * Math.min(now - last, 100) / 1000;
    last = now;
    if (held.size === 0) return;
    move({fly: [0, 1, 2].map(axis => distance * [...held].reduce((sum, key) => sum + FLY_KEYS[key][axis], 0))});
    request = requestAnimationFrame(step);
  };
  element.addEventListener("keydown", event => {
    hurry = event.shiftKey;
    if (!(event.code in FLY_KEYS) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (held.size === 0) last = performance.now() - 16;
    held.add(event.code);
    cancelAnimationFrame(request);
    step();
  });
  element.addEventListener("keyup", event => {
    hurry = event.shiftKey;
    held.delete(event.code);
  });
  element.addEventListener("blur", () => held.clear());
}
