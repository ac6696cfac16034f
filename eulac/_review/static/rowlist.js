// A list of rows that can be ticked. It grows on demand, and says how much of it is shown.

import { app, isLabelled } from "page/app.js";
import { button, fill, h } from "page/dom.js";
import { cells, hasPictures, place, standing } from "page/row.js";
import { counted, number } from "page/words.js";

const STEP = 100;

/** `shown.count` outlives a redraw. Without `onTick` there are no boxes. */
export function rowList(rows, { shown, isTicked, onTick, withStanding = () => true }) {
  const list = h(hasPictures() ? "ol.rows.gallery" : "ol.rows"), foot = h("p.more");

  function item(row) {
    const box = onTick && !isLabelled(row) && h("input", {
      type: "checkbox", id: `tick-${row}`, checked: isTicked(row),
      onchange: () => onTick(row, box.checked), onkeydown: moveOn,
    });
    const about = h("div.about", null, withStanding(row) && standing(row), h("span", null, place(row)));
    return h("li", null, h(box ? "label" : "div.fixed", null, box, h("div", null, cells(row), about)));
  }

  function moveOn(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], boxes = [...list.querySelectorAll("input")];
    if (!step) return;
    event.preventDefault();
    boxes[boxes.indexOf(event.target) + step]?.focus();
  }

  function grow(count) {
    const first = list.children.length;
    shown.count = Math.max(STEP, count);
    list.append(...rows.slice(first, shown.count).map(item));
    const left = rows.length - list.children.length;
    const more = (count) => () => grow(count)?.querySelector("input")?.focus();
    fill(foot, left > 0 && [
      `The first ${number(list.children.length)} of ${counted(rows.length, "row")} are listed. `,
      button(`Show ${number(Math.min(STEP, left))} more`, more(shown.count + STEP)),
      left > STEP && left <= 20 * STEP && button("Show all", more(rows.length)),
    ]);
    return list.children[first];
  }

  grow(shown.count ?? 0);
  return h("div", null, columnsNote(), list, foot);
}

export function columnsNote() {
  const { otherColumns } = app.content.rows;
  return otherColumns > 0 && h("p.quiet", null, `Not on this page: ${counted(otherColumns, "further column")}. --show adds one.`);
}

export function sampleNote() {
  return !app.content.rows.whole && h("p.caution", { id: "sample" },
    "There are too many rows for one page. Lists and the search cover a sample, which favours new rows.");
}
