// Painting the map. Dots and names keep their size at any zoom.

import { app, bestName, groupTitle, isLabelled, KNOWN } from "page/app.js";
import { colourName } from "page/colours.js";

const LONGEST_NAME = 24;
const median = (values) => values.sort((one, other) => one - other)[values.length >> 1];

/** The middle of each kind's points. `kindOf` gives undefined for rows to leave out. */
export function centres(points, kindOf) {
  const kinds = Map.groupBy(points, (point) => kindOf(point.row));
  kinds.delete(undefined);
  return new Map([...kinds].map(([kind, own]) =>
    [kind, { x: median(own.map((point) => point.x)), y: median(own.map((point) => point.y)) }]));
}

export const groupOf = (row) => (app.group[row] >= 0 ? app.group[row] : undefined);
const classOf = (row) => (app.group[row] === KNOWN ? bestName(row) : undefined);

export function paint(canvas, points, { toScreen, isShown, isTicked, box }) {
  const { clientWidth: width, clientHeight: height } = canvas, styles = getComputedStyle(canvas);
  const colour = (name) => styles.getPropertyValue(name) || styles.getPropertyValue("--new");
  const [ink, panel, known] = ["--ink", "--panel", "--known"].map(colour);
  const colours = new Map(app.summary.groups.map(({ id }) => [id, colour(colourName(id))]));
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);

  function circle(point, radius) {
    pen.beginPath();
    pen.arc(...toScreen(point), radius, 0, 2 * Math.PI);
  }

  const layer = ({ row }) => 2 * isShown(row) + (app.group[row] !== KNOWN);
  for (const point of [...points].sort((one, other) => layer(one) - layer(other))) {
    const { row } = point, isNew = app.group[row] !== KNOWN;
    pen.globalAlpha = isShown(row) ? 0.9 : 0.15;
    pen.fillStyle = pen.strokeStyle = isNew ? colours.get(app.group[row]) ?? ink : known;
    circle(point, isNew ? 3.6 : 2.4);
    if (isLabelled(row)) pen.stroke();
    else pen.fill();
    if (isTicked(row)) {
      [pen.globalAlpha, pen.strokeStyle] = [1, ink];
      circle(point, 6);
      pen.stroke();
    }
  }

  const taken = [];
  function name(text, centre, font, fill) {
    pen.font = `${font} ${styles.fontFamily}`;
    const short = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
    const half = pen.measureText(short).width / 2 + 3, [middle, below] = toScreen(centre);
    if (middle < 0 || middle > width || below < 0 || below > height) return;
    const x = Math.max(half, Math.min(width - half, middle)), y = Math.max(14, below - 14);
    if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 18)) return;
    taken.push({ x, y, half });
    Object.assign(pen, { globalAlpha: 1, textAlign: "center", lineWidth: 4, lineJoin: "round", strokeStyle: panel, fillStyle: fill });
    pen.strokeText(short, x, y);
    pen.fillText(short, x, y);
  }

  for (const [id, centre] of centres(points, groupOf)) name(groupTitle(id), centre, "600 14px", colours.get(id) ?? ink);
  for (const [own, centre] of centres(points, classOf)) name(own, centre, "12px", colour("--quiet"));
  if (box) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1, strokeStyle: ink });
    pen.strokeRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
  }
}
