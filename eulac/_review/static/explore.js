// Every row: search, map, and labels for the ticked ones. The address holds the filters.

import { app, bestName, classNames, decide, groupTitle, isLabelled, KNOWN, rowsWhere, SCATTERED } from "page/app.js";
import { button, fill, h } from "page/dom.js";
import { rowMap } from "page/map.js";
import { picker } from "page/picker.js";
import { rowList, sampleNote } from "page/rowlist.js";
import { search } from "page/search.js";
import { counted, number } from "page/words.js";

const ticked = new Set(); // of keys
let onMap = null, shown = {}, lastAddress, lastRows;

function filter(show) {
  const [, kind, value] = show.match(/^(\S*) ?(.*)$/s);
  return {
    new: (row) => app.group[row] !== KNOWN,
    strays: (row) => app.group[row] === SCATTERED,
    decided: (row) => app.labels.has(row),
    labelled: isLabelled,
    group: (row) => app.group[row] === Number(value),
    class: (row) => (app.labels.get(row) ?? (app.group[row] === KNOWN && bestName(row))) === value,
  }[kind] ?? (() => true);
}

function showMenu(value) {
  const option = (own, text) => h("option", { value: own, selected: own === value }, text);
  const { groups } = app.summary;
  return h("select", { id: "show" },
    option("", "All rows"), option("new", "Unfamiliar rows"), option("strays", "Unfamiliar, in no group"),
    option("decided", "Rows that you labelled"), option("labelled", "Examples of the known classes"),
    groups.length > 0 && h("optgroup", { label: "Groups" }, groups.map(({ id }) => option(`group ${id}`, groupTitle(id)))),
    h("optgroup", { label: "Classes" }, classNames().map((name) => option(`class ${name}`, name))));
}

export function explore(query) {
  const { rows } = app.content, results = h("div"), count = h("h2", { id: "count", "aria-live": "polite" });
  const find = h("input", { id: "find", type: "search", value: query.get("find"), placeholder: "Words in any order" });
  const show = showMenu(query.get("show") ?? "");
  let matches = new Set(), listed = [];
  if (location.hash !== lastAddress) forget();
  if (rows !== lastRows) [onMap, lastRows] = [null, rows]; // a monitor has a new batch

  const isTicked = (row) => ticked.has(rows.key[row]);
  const map = rowMap({
    isShown: (row) => matches.has(row),
    isTicked,
    onSelect(picked) {
      onMap = picked.length ? new Set(picked) : null;
      tickOnly(picked);
    },
  });
  const name = picker({
    id: "name", label: "New or known class for the ticked rows",
    onChoose(name) {
      const keys = [...ticked];
      ticked.clear();
      if (keys.length) decide({ kind: "label", rows: keys, name });
    },
  });
  const confirm = button("", name.choose, { id: "confirm", class: "primary" });
  const labelling = h("div.line.labelling", null, name.element, confirm);

  /** A tick on a row that the filters hide would be labelled unseen. */
  function forget() {
    ticked.clear();
    [onMap, shown, lastAddress] = [null, {}, location.hash];
  }

  function countTicks() {
    fill(confirm, `Label ${counted(ticked.size, "row")}`);
    confirm.disabled = name.input.disabled = ticked.size === 0;
    map.repaint();
  }

  function tickOnly(some) {
    ticked.clear();
    for (const row of some) if (!isLabelled(row)) ticked.add(rows.key[row]);
    list();
  }

  function list() {
    const isKind = filter(show.value), isFound = search(rows, find.value);
    const found = rowsWhere((row) => isKind(row) && isFound(row));
    matches = new Set(found);
    listed = found.filter((row) => !onMap || onMap.has(row));
    const examples = listed.filter(isLabelled).length;
    if (show.value === "new" || show.value === "strays") listed.sort((one, other) => rows.novelty[other] - rows.novelty[one]);
    fill(count, onMap ? `${counted(listed.length, "row")} picked on the map` : counted(listed.length - examples, "row"),
      !onMap && examples > 0 && h("span.quiet", null, ` and ${number(examples)} labelled`));
    fill(results, listed.length ? rowList(listed, {
      shown, isTicked,
      onTick(row, isOn) {
        ticked[isOn ? "add" : "delete"](rows.key[row]);
        countTicks();
      },
    }) : h("p.quiet", null, "No row matches."));
    countTicks();
  }

  function refilter(method) {
    const given = [["show", show.value], ["find", find.value]].filter(([, value]) => value);
    history[method](null, "", `#rows?${new URLSearchParams(given)}`);
    forget();
    list();
  }

  find.addEventListener("input", () => refilter("replaceState"));
  show.addEventListener("change", () => refilter("pushState"));
  list();
  return [
    h("header.title", null, h("h1", null, "Rows")),
    h("div.filters", { role: "search" },
      h("div", null, h("label", { for: "find" }, "Find"), find), h("div", null, h("label", { for: "show" }, "Show"), show)),
    sampleNote(),
    h("div.split.even", null,
      h("div.side", null, map.element),
      h("section.panel", { "aria-label": "Rows" },
        h("div.bar", null, count,
          button("Tick all", () => tickOnly(listed)),
          button("Clear", () => { onMap = null; tickOnly([]); })),
        labelling, results,
        h("p.quiet", null, "Of the labelled file, the page holds some examples of each class."))),
  ];
}
