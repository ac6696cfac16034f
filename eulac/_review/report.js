// Users' text reaches the page through textContent alone.
const { points, columns, files, classes, colours } = JSON.parse(byId("data").textContent);
const [WIDTH, HEIGHT, MARGIN, KNOWN, SCATTERED] = [900, 640, 28, -1, -2];
const map = byId("map");

function byId(id) {
  return document.getElementById(id);
}

function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function describe({ group, known }) {
  if (group === KNOWN) {
    return { key: `class ${known}`, name: classes[known], colour: `hsl(${(210 + known * 137.5) % 360} 22% 66%)` };
  }
  if (group === SCATTERED) return { key: "scattered", name: "New, in no group", colour: "#343a40" };
  return { key: `group ${group}`, name: `Group ${group}`, colour: colours[group] };
}

function draw() {
  // New rows are drawn last, so that they lie on top.
  for (const point of [...points].sort((a, b) => a.isNew - b.isNew)) {
    const paint = point.labelled ? { fill: "none", stroke: point.colour } : { fill: point.colour };
    point.mark = add(map, "circle", "", { cx: point.x, cy: point.y, r: point.isNew ? 3.6 : 2.8, ...paint });
  }
}

// Each class's name stands at its middle, unless a more important name is in the way.
function writeNames() {
  const parts = new Map();
  for (const point of points.filter((p) => p.group !== SCATTERED)) {
    parts.set(point.key, [...(parts.get(point.key) ?? []), point]);
  }
  const median = (part, axis) => part.map((p) => p[axis]).sort((a, b) => a - b)[part.length >> 1];
  const taken = [];
  for (const part of [...parts.values()].sort((a, b) => b[0].isNew - a[0].isNew || b.length - a.length)) {
    const { name, isNew, colour } = part[0];
    const text = name.length > 26 ? `${name.slice(0, 25)}…` : name;
    const half = text.length * (isNew ? 4.6 : 3.4) + 4;
    const x = Math.min(Math.max(median(part, "x"), half), WIDTH - half);
    const y = median(part, "y") - (isNew ? 14 : 10);
    if (taken.length >= 40 || taken.some((t) => Math.abs(t.x - x) < t.half + half && Math.abs(t.y - y) < 18)) continue;
    taken.push({ x, y, half });
    add(map, "text", text, isNew ? { x, y, class: "new", style: `fill:${colour}` } : { x, y });
  }
}

function showRow(point) {
  const row = byId("row");
  row.replaceChildren();
  add(row, "h3", point.name, point.isNew ? { style: `color:${point.colour}` } : {});
  const status = point.labelled ? "labelled" : `novelty ${point.novelty.toFixed(2)}`;
  const closest = point.isNew ? `, closest to ${classes[point.known]}` : "";
  add(row, "small", `${files[point.file]}, ${point.place}; ${status}${closest}`);
  const list = add(row, "dl");
  point.cells.forEach((cell, at) => {
    if (!cell) return;
    add(list, "dt", columns[at]);
    add(list, "dd", cell);
  });
  for (const [name, value] of [["cx", point.x], ["cy", point.y], ["r", 7]]) byId("marker").setAttribute(name, value);
}

function filter() {
  const [wanted, text] = [byId("show").value, byId("find").value.trim().toLowerCase()];
  for (const point of points) {
    const chosen = !wanted || wanted === point.key || (wanted === "new" && point.isNew);
    point.shown = chosen && point.words.includes(text);
    point.mark.classList.toggle("faded", !point.shown);
  }
  const shown = points.filter((p) => p.shown).sort((a, b) => a.labelled - b.labelled || b.novelty - a.novelty);
  byId("count").textContent = `${shown.length.toLocaleString("en")} shown, the most novel first`;
  byId("matches").replaceChildren();
  kept = null;
  if (shown.length) showRow(shown[0]);
  for (const point of shown.slice(0, 100)) {
    const text = point.glimpse || point.place;
    const button = add(add(byId("matches"), "li"), "button", text, { style: `border-color:${point.colour}` });
    button.onclick = () => showRow((kept = point));
  }
}

function pointedAt(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const distance = (point) => (point.shown ? Math.hypot(point.x - x, point.y - y) : Infinity);
  const nearest = points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  return distance(nearest) < 12 ? nearest : null;
}

let kept = null;
for (const point of points) {
  Object.assign(point, describe(point), {
    x: MARGIN + point.x * (WIDTH - 2 * MARGIN),
    y: MARGIN + point.y * (HEIGHT - 2 * MARGIN),
    isNew: point.group !== KNOWN,
    words: point.cells.join("\n").toLowerCase(),
  });
}
draw();
writeNames();
add(map, "circle", "", { id: "marker" });
filter();

map.onpointermove = (event) => {
  const point = pointedAt(event);
  if (point && !kept) showRow(point);
};
map.onclick = (event) => (kept = pointedAt(event)) && showRow(kept);
byId("controls").oninput = filter;
byId("controls").onsubmit = (event) => event.preventDefault();
for (const button of document.querySelectorAll("[data-show]")) {
  button.onclick = () => {
    byId("controls").reset();
    byId("show").value = button.dataset.show;
    filter();
    byId("explore").scrollIntoView();
  };
}
