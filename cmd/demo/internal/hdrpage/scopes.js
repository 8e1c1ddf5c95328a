// The histogram and the waveform. Both have ST 2084's scale, on which equal steps look equal.

const DECADES = [0.1, 1, 10, 100, 1000, 10000];

const color = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const binOf = (level, bins) => Math.min(Math.floor(level * bins), bins - 1);

function pen(canvas) {
  return Object.assign(canvas.getContext("2d"), {font: "23px system-ui, sans-serif", textBaseline: "middle", lineWidth: 3, lineJoin: "round"});
}

// Draws a line, and its label at a point.
function rule(ink, tone, line, label, x, y, align) {
  ink.fillStyle = color(tone);
  ink.fillRect(...line);
  Object.assign(ink, {fillStyle: color(tone === "rule" ? "quiet" : tone), textAlign: align}).fillText(label, x, y);
}

function drawHistogram(canvas, series, paperWhite, peak) {
  const BINS = 128, ink = pen(canvas), left = 8, top = 36, width = canvas.width - 48, height = canvas.height - 76;
  const xOf = nits => left + encodePQ(nits) * width;
  for (const nits of DECADES) rule(ink, "rule", [xOf(nits), top, 2, height], nits, xOf(nits), top + height + 24, "center");
  const counts = Object.values(series).map(levels => levels.reduce((bins, level) => (bins[binOf(level, BINS)]++, bins), new Uint32Array(BINS)));
  const tallest = Math.max(...counts.map(bins => Math.max(...bins)));
  Object.keys(series).forEach((name, i) => {
    ink.beginPath();
    ink.moveTo(left, top + height);
    counts[i].forEach((count, bin) => ink.lineTo(left + (bin + 0.5) / BINS * width, top + height * (1 - Math.log1p(count) / Math.log1p(tallest))));
    ink.lineTo(left + width, top + height);
    Object.assign(ink, {strokeStyle: color(name), fillStyle: color(name) + "28"});
    ink.fill();
    ink.stroke();
  });
  rule(ink, "ink", [xOf(paperWhite), 4, 2, top + height - 4], "paper white", xOf(paperWhite) - 10, 16, "right");
  rule(ink, "peak", [xOf(peak), 4, 2, top + height - 4], "peak", Math.min(xOf(peak) + 10, canvas.width - 60), 16, "left");
}

function drawWaveform(canvas, levels, frameWidth, paperWhite, peak) {
  const ink = pen(canvas), left = 88, top = 16, width = canvas.width - left, height = canvas.height - 24;
  const columns = Math.min(frameWidth, 512), rows = 224, counts = new Uint32Array(columns * rows);
  levels.forEach((level, i) => counts[(rows - 1 - binOf(level, rows)) * columns + binOf(i % frameWidth / frameWidth, columns)]++);
  const trace = new ImageData(columns, rows), inColumn = levels.length / columns;
  counts.forEach((count, i) => {
    const density = Math.log1p(1000 * count / inColumn) / Math.log1p(60);
    trace.data.set([255, 170 + 60 * density, 40 + 110 * density ** 3, count && 255 * Math.max(density, 0.35)], 4 * i);
  });
  const yOf = nits => top + (1 - encodePQ(nits)) * height;
  for (const nits of DECADES) rule(ink, "rule", [left, yOf(nits), width, 2], nits, left - 12, yOf(nits), "right");
  const sheet = new OffscreenCanvas(columns, rows);
  sheet.getContext("2d").putImageData(trace, 0, 0);
  ink.drawImage(sheet, left, top, width, height);
  rule(ink, "ink", [left, yOf(paperWhite), width, 2], "paper white", left + 8, yOf(paperWhite) - 16, "left");
  rule(ink, "peak", [left, yOf(peak), width, 2], "peak", canvas.width - 8, Math.max(yOf(peak) - 16, 32), "right");
}
