// The groups' colours, which base.css defines for both themes.

import { app } from "page/app.js";

const COLOURS = 10;
let assigned = new Map();

export const colourName = (id) => `--group-${assigned.get(id) ?? id % COLOURS}`;
export const colourStyle = (id) => `--colour: var(${colourName(id)}, var(--new))`;

/** Where colours must repeat, a group takes the one whose groups lie farthest from it on the map. */
export function spreadColours(centres) {
  assigned = new Map();
  const holders = Array.from({ length: COLOURS }, () => []);
  for (const { id } of app.summary.groups.toSorted((one, other) => one.id - other.id)) {
    const { x, y } = centres.get(id) ?? { x: -1, y: -1 };
    const gaps = holders.map((others) => Math.min(...others.map((other) => Math.hypot(other.x - x, other.y - y))));
    const widest = Math.max(...gaps);
    assigned.set(id, gaps[id % COLOURS] === widest ? id % COLOURS : gaps.indexOf(widest));
    holders[assigned.get(id)].push({ x, y });
  }
}
