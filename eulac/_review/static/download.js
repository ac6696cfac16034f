// A report's decisions as a file that `--labels` and `eulac monitor label` take.

import { app, SKIPPED } from "page/app.js";
import { h } from "page/dom.js";

// As in eulac/_tables/spreadsheet.py, whose reader takes the apostrophe off again.
const FORMULA = /^'*\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\s*$))/;
const cell = (text) => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

export const isAuditDone = () => Boolean(app.audit?.keys.every((key) => app.answers.has(key)));

/** Each is [row, audit key, label]. An unfinished round only teaches, as its gaps would count as skipped. */
function entries() {
  const { rows, naming } = app.content, labels = new Map(app.labels), audited = [], isDone = isAuditDone();
  app.audit?.keys.forEach((key, at) => {
    const row = app.audit.rows[at], name = app.answers.get(key) ?? SKIPPED;
    if (isDone) audited.push([row, key, name]);
    if (name === SKIPPED || name === naming.nameless) return;
    if (isDone) labels.delete(row);
    else if (!rows.labelled[row]) labels.set(row, name);
  });
  return [...[...labels].map(([row, name]) => [row, "", name]), ...audited];
}

/** Null if no row has a label. The name follows the content, so a command never names an older download. */
export function decisionsFile() {
  const { rows, download } = app.content, found = entries();
  if (!found.length) return null;
  const columns = download.columns.length
    ? download.columns.map((at) => [rows.columns[at].name, ([row]) => rows.cells[at][row]])
    : [[download.rowKey, ([row]) => rows.key[row]]];
  if (isAuditDone()) columns.push([download.auditKey, ([, key]) => key]);
  columns.push([download.label, ([, , name]) => name]);
  const lines = [columns.map(([name]) => name), ...found.map((entry) => columns.map(([, read]) => read(entry)))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return { name: `decisions-${hash.toString(36)}.csv`, text, labels: found.length };
}

export function save({ name, text }) {
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
