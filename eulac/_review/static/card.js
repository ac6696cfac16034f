// What is told of a group, on its card and above its rows.

import { app, groupRows, groupTitle, undo } from "page/app.js";
import { sparkline } from "page/charts.js";
import { colourStyle } from "page/colours.js";
import { button, h, table } from "page/dom.js";
import { distinct, examples, hasPictures } from "page/row.js";
import { counted, percent, quoted, sum } from "page/words.js";

export function size(group) {
  const { batches } = app.summary, rows = sum(group.sizes);
  if (batches.length > 1) return counted(rows, "row");
  return `${counted(rows, "row")} · ${percent(rows / batches[0].rows)}`;
}

function history(group) {
  const { batches } = app.summary, shares = group.sizes.map((rows, at) => rows / batches[at].rows);
  const first = batches[shares.findIndex((share) => share > 0)];
  return batches.length > 1 && first && h("div.history", null,
    sparkline(shares, batches.map((own) => own.name)),
    h("p", null, `First seen in ${first.name}. Now ${percent(shares.at(-1))}, after ${percent(shares.at(-2))}.`));
}

function swallower({ name, share, confidence }) {
  const sureness = confidence == null ? "" : `, ${Math.round(100 * confidence)}% sure`;
  return `${quoted(name)} (${Math.round(100 * share)}% of them${sureness})`;
}

export function traits(group) {
  return [
    group.words.length > 0 && h("ul.chips", { "aria-label": "Telling words" },
      group.words.map((word) => h("li", { dir: "auto" }, word))),
    history(group),
    h("p.quiet", null, `Of the known classes, ${quoted(group.nearest)} is most like it.`,
      group.spread > 1.3 && " Its rows vary more than a known class's, so it may hold several."),
    group.swallowers.length > 0 && h("p.quiet", null, `Your classifier calls its rows ${group.swallowers.map(swallower).join(", ")}.`),
    group.contrasts.length > 0 && table(`What sets group ${group.id} apart`,
      ["On average", "Here", "Known rows", quoted(group.nearest)], group.contrasts),
  ];
}

/** Nothing while the group is open. */
export function outcome(group) {
  const decided = app.groups.get(group.id);
  if (!decided) return null;
  const { name, muted, into, decision } = decided;
  const text = muted ? "Muted." : name ? `Named ${quoted(name)}.` : `Merged into group ${into}.`;
  return h("p.outcome", null, h("span", null, text), decision != null &&
    button("Undo", () => undo(decision), { id: `undo-group-${group.id}`, "aria-label": `Undo for group ${group.id}` }));
}

/** The most typical rows first. */
export function typicalFirst(group, rows) {
  const { files, file, line } = app.content.rows, places = group.typical.map(String);
  const rank = (row) => (places.indexOf(`${files[file[row]][0]},${line[row]}`) + 1 || places.length + 1);
  return rows.map((row) => [rank(row), row]).sort((one, other) => one[0] - other[0]).map(([, row]) => row);
}

export function card(group) {
  const decided = outcome(group);
  const shown = decided ? [] : distinct(typicalFirst(group, groupRows(group.id)), hasPictures() ? 6 : 3);
  return h("article.card", { style: colourStyle(group.id) },
    h("header", null,
      h("h3", null, h("a", { href: `#group?id=${group.id}` }, groupTitle(group.id))),
      group.isFirst && h("span.tag", null, "first time"),
      h("span.size", null, size(group))),
    decided ? [history(group), decided] : [
      traits(group),
      examples(shown),
      h("a.button", { href: `#group?id=${group.id}`, "aria-label": `Read and decide: group ${group.id}` }, "Read and decide"),
    ]);
}
