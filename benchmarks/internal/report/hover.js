// Shows the values of a chart's lines under the pointer. With the focus on a chart, the arrow keys move through it.
"use strict";

const plotWidth = 1000;

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} color
 * @property {number[][]} columns The values in each: one, or its least and its most.
 */

/**
 * @param {SVGPolylineElement} polyline
 * @returns {Line}
 */
function readLine(polyline) {
  /** @type {number[][]} */
  const columns = [];
  for (const point of (polyline.getAttribute("points") ?? "").trim().split(" ")) {
    const [column = 0, value = 0] = point.split(",").map(Number);
    (columns[column] ??= []).push(value);
  }
  return { name: polyline.dataset.name ?? "", color: getComputedStyle(polyline).color, columns };
}

/**
 * @param {string} tag
 * @param {...(string | Node)} content
 */
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/**
 * Names a column: its frames with their shot and spike, or its percentile.
 * @param {SVGSVGElement} svg
 * @param {number} column
 * @param {number} columns
 */
function describe(svg, column, columns) {
  const frames = Number(svg.dataset.frames);
  if (frames === 0) {
    return `Percentile ${Number((100 * (column + 1) / columns).toFixed(1))}`;
  }
  const first = Math.floor(column * frames / columns), last = Math.floor((column + 1) * frames / columns) - 1;
  const x = plotWidth * (column + 0.5) / columns;
  const marks = [.../** @type {NodeListOf<SVGGraphicsElement>} */ (svg.querySelectorAll(".cut, .spike"))].filter((mark) => mark.getBBox().x <= x);
  const shot = marks.filter((mark) => mark.matches(".cut")).pop();
  const spike = marks.find((mark) => mark.matches(".spike") && x <= mark.getBBox().x + mark.getBBox().width);
  return [first === last ? `Frame ${first}` : `Frames ${first} to ${last}`, shot?.dataset.name, spike?.dataset.name].filter(Boolean).join(" · ");
}

/** @param {SVGSVGElement} svg */
function watch(svg) {
  const lines = [...svg.querySelectorAll("polyline")].map(readLine).reverse();
  const cursor = svg.querySelector(".cursor"), tip = element("output");
  const columns = lines[0]?.columns.length ?? 1;
  let shown = 0;
  svg.after(tip);

  /** @param {number} column */
  const show = (column) => {
    shown = Math.min(Math.max(column, 0), columns - 1);
    const share = (shown + 0.5) / columns;
    tip.replaceChildren(element("b", describe(svg, shown, columns)), ...lines.map((line) => {
      const values = [...new Set(line.columns[Math.floor(share * line.columns.length)])];
      const row = element("span", element("i", line.name), `${values.join(" to ")} ${svg.dataset.unit}`);
      row.style.setProperty("--line", line.color);
      return row;
    }));
    cursor?.setAttribute("transform", `translate(${plotWidth * share})`);
    const box = svg.viewBox.baseVal;
    tip.style.left = `${100 * (plotWidth * share - box.x) / box.width}%`;
    tip.className = share > 0.6 ? "before" : "";
  };

  svg.addEventListener("pointermove", (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    show(Math.floor(columns * x / plotWidth));
  });
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -columns, End: columns }[event.key];
    if (step) {
      event.preventDefault();
      show(shown + step * (event.shiftKey ? 10 : 1));
    }
  });
  svg.tabIndex = 0;
  show(0);
}

/** @type {NodeListOf<SVGSVGElement>} */ (document.querySelectorAll(".chart svg")).forEach(watch);
