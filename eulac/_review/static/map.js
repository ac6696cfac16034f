// The map's controls: zoom, pan and select, by pointer and by keyboard.

import { app } from "page/app.js";
import { spreadColours } from "page/colours.js";
import { button, fill, h } from "page/dom.js";
import { centres, groupOf, paint } from "page/mapdrawing.js";
import { cells, standing } from "page/row.js";
import { number } from "page/words.js";

const MARGIN = 22, REACH = 14, MOST_ZOOM = 64;
const view = { x: 0.5, y: 0.5, zoom: 1, selects: false }; // it outlives a redraw

export async function mapPoints() {
  const { rows, x, y } = await app.backend.map();
  const points = rows.map((row, at) => ({ row, x: x[at], y: y[at] }));
  spreadColours(centres(points, groupOf));
  return points;
}

/** `onSelect` gets the rows that were picked. Gives the element, and `repaint`. */
export function rowMap({ isShown, isTicked, onSelect }) {
  let points = [], drag = null, box = null;
  const tip = h("div.tip", { hidden: true }), note = h("p.quiet", { id: "map-note" }, "Drawing the map…");
  const canvas = h("canvas", {
    id: "map", tabindex: 0, role: "application",
    "aria-label": "Map of the rows. Arrows pan, plus and minus zoom, Enter selects the rows in view.",
    onkeydown, onpointerdown, onpointermove, onpointerup,
    onpointercancel: () => (drag = box = null), onpointerleave: () => (tip.hidden = true),
  });
  const extent = () => [canvas.clientWidth, canvas.clientHeight].map((side) => (side - 2 * MARGIN) * view.zoom);
  const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];

  function projection() {
    const [wide, high] = extent(), [left, top] = middle();
    return ({ x, y }) => [left + (x - view.x) * wide, top + (y - view.y) * high];
  }

  const repaint = () => paint(canvas, points, { toScreen: projection(), isShown, isTicked, box });

  function pan(right, down) {
    const [wide, high] = extent(), within = (value) => Math.max(0, Math.min(1, value));
    Object.assign(view, { x: within(view.x + right / wide), y: within(view.y + down / high) });
    repaint();
  }

  /** What lies at `fixed` stays there. */
  function zoom(factor, fixed = middle()) {
    const before = view.zoom, [left, top] = middle();
    view.zoom = Math.max(1, Math.min(MOST_ZOOM, before * factor));
    if (view.zoom === 1) Object.assign(view, { x: 0.5, y: 0.5 });
    const shift = view.zoom > 1 ? view.zoom / before - 1 : 0;
    pan((fixed[0] - left) * shift, (fixed[1] - top) * shift);
  }

  function inside([x0, y0, x1, y1]) {
    const toScreen = projection(), between = (value, one, other) => (value - one) * (value - other) <= 0;
    return points.filter((point) => {
      const [x, y] = toScreen(point);
      return isShown(point.row) && between(x, x0, x1) && between(y, y0, y1);
    });
  }

  function nearest([x, y]) {
    const toScreen = projection(), gap = (point) => Math.hypot(toScreen(point)[0] - x, toScreen(point)[1] - y);
    return inside([x - REACH, y - REACH, x + REACH, y + REACH]).sort((one, other) => gap(one) - gap(other))[0];
  }

  const select = (some) => onSelect(some.map((point) => point.row));
  const selectInView = () => select(inside([0, 0, canvas.clientWidth, canvas.clientHeight]));

  function onkeydown(event) {
    const action = {
      ArrowLeft: () => pan(-60, 0), ArrowRight: () => pan(60, 0), ArrowUp: () => pan(0, -60), ArrowDown: () => pan(0, 60),
      "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), 0: () => zoom(0), Enter: selectInView,
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  function onpointerdown(event) {
    const start = [event.offsetX, event.offsetY];
    drag = { start, last: start, selects: view.selects || event.shiftKey };
    canvas.setPointerCapture(event.pointerId);
  }

  function onpointermove({ offsetX: x, offsetY: y }) {
    const point = !drag && nearest([x, y]);
    tip.hidden = !point;
    if (point) {
      fill(tip, cells(point.row, { most: 5 }), h("div.about", null, standing(point.row)));
      tip.classList.toggle("low", y < middle()[1]);
    }
    if (!drag) return;
    if (drag.selects) {
      box = [...drag.start, x, y];
      repaint();
    } else pan(drag.last[0] - x, drag.last[1] - y);
    drag.last = [x, y];
  }

  function onpointerup({ offsetX: x, offsetY: y }) {
    if (!drag) return;
    const isClick = Math.hypot(x - drag.start[0], y - drag.start[1]) < 5;
    const picked = isClick ? [nearest([x, y])].filter(Boolean) : box && inside(box);
    drag = box = null;
    if (picked) select(picked);
    repaint();
  }

  // A bare wheel scrolls the page, until the map has been clicked. A pinch counts as Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    zoom(Math.exp(-Math.sign(event.deltaY) / 5), [event.offsetX, event.offsetY]);
  }, { passive: false });
  new ResizeObserver(repaint).observe(canvas);

  mapPoints().then((found) => {
    points = found;
    const total = app.group.length, part = points.length < total || !app.content.rows.whole;
    fill(note, part ? `The map draws a sample of ${number(points.length)} rows, which favours new ones and small classes. ` : "",
      "Rows that are alike lie close together; long distances mean little.");
    repaint();
  }, (error) => fill(note, error.message));

  const mode = button("Drag to select", () => mode.setAttribute("aria-pressed", String((view.selects = !view.selects))),
    { id: "drag", "aria-pressed": String(view.selects) });
  const element = h("section.panel.map", { "aria-label": "Map" },
    h("div.bar", null,
      button("+", () => zoom(1.5), { "aria-label": "Zoom in" }), button("−", () => zoom(1 / 1.5), { "aria-label": "Zoom out" }),
      button("Reset", () => zoom(0)), mode, button("Select all in view", selectInView, { id: "in-view" })),
    h("div.frame", null, canvas, tip),
    h("p.key", null, h("i.ring"), "labelled", h("i"), "known", h("i.new"), "new"),
    note);
  return { element, repaint };
}
