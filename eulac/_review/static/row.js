// One row: its cells, where it comes from, and what it is taken for.

import { app, bestName, groupTitle, isLabelled, KNOWN, SCATTERED } from "page/app.js";
import { colourStyle } from "page/colours.js";
import { h } from "page/dom.js";
import { quoted } from "page/words.js";

const shortened = (cell) => (/^-?\d{1,7}\.\d{7,}$/.test(cell) ? String(Number(Number(cell).toPrecision(7))) : cell);

export const hasPictures = () => app.content.rows.columns.some((column) => column.kind === "image");

export function place(row) {
  const { files, file, line } = app.content.rows, [name, unit] = files[file[row]];
  return `${name}, ${unit} ${line[row]}`;
}

/** `blind` leaves out all that could hint at a class, a file's name too. `most` limits the values. */
export function cells(row, { blind = false, large = false, most = Infinity } = {}) {
  const { columns, cells: all } = app.content.rows;
  const own = columns.map((column, at) => ({ ...column, cell: all[at][row] })).filter(({ hint }) => !(blind && hint));
  const [image] = own.filter(({ kind }) => kind === "image");
  const texts = own.filter(({ kind, cell }) => kind === "text" && cell.trim());
  const values = own.filter(({ kind }) => kind === "value" || (kind === "image" && !blind && most === Infinity));
  const source = image && app.backend.picture(row, large);
  const parts = [
    source && h("img", { src: source, alt: blind ? "The image to label" : image.cell, loading: "lazy" }),
    image && !source && h("p.quiet", null, "The image cannot be read."),
    ...texts.map(({ cell }) => h("p.text", { dir: "auto" }, cell)),
    values.length > 0 && h("dl.values", null, values.slice(0, most).map(({ title, cell }) =>
      h("div", null, h("dt", null, `${title}:`), h("dd", { dir: "auto" }, shortened(cell) || "–")))),
  ].filter(Boolean);
  return h("div.cells", null, parts.length ? parts : h("p.quiet", null, place(row)));
}

export function standing(row) {
  const group = app.group[row], name = quoted(bestName(row));
  if (app.labels.has(row)) return h("span.tag.decided", null, `You said ${quoted(app.labels.get(row))}`);
  if (isLabelled(row)) return h("span.tag", null, `Labelled ${name}`);
  if (group === KNOWN) return h("span", null, bestName(row) ? `Looks like ${name}` : "Skipped");
  if (group === SCATTERED) return h("span.tag", null, "Unfamiliar, in no group");
  return h("span.tag.dot", { style: colourStyle(group) }, groupTitle(group));
}

/** The first rows that differ in what they show. */
export function distinct(rows, most) {
  const seen = new Map();
  for (const row of rows) {
    const shown = app.content.rows.cells.map((own) => own[row].trim().toLowerCase()).join("\n") || row;
    if (!seen.has(shown)) seen.set(shown, row);
    if (seen.size === most) break;
  }
  return [...seen.values()];
}

export function examples(rows, options) {
  return h(hasPictures() ? "ul.examples.gallery" : "ul.examples", null,
    rows.map((row) => h("li", null, cells(row, { most: 5, ...options }))));
}
