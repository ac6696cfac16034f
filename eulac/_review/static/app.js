// What all views share. A backend (offline.js or served.js) fills it in.

import { button, showProblem, toast } from "page/dom.js";

export const KNOWN = -1, SCATTERED = -2;

export const app = {
  content: null, // the scan and its rows, as Python gives them
  // What the decisions have made of them:
  summary: null,
  group: [], // for each row
  labels: new Map(), // row → class
  groups: new Map(), // group → { name, muted or into, and the decision that did it }
  log: [], // { id, time, sentence }
  audit: null, // the open round: { round, keys, rows }
  answers: new Map(), // audit key → class, or SKIPPED
  backend: null,
  redraw() {},
};

export const SKIPPED = "?";

/** Runs a change, shows its effect, and says so if it failed. */
export async function attempt(change) {
  try {
    showProblem("");
    await change();
  } catch (error) {
    showProblem(error.message);
  }
  app.redraw();
}

/** A decision has a `kind` (name, mute, merge or label), and names its rows by their keys. */
export function decide(decision) {
  return attempt(async () => {
    const { id, sentence } = await app.backend.decide(decision);
    toast(sentence, " ", button("Undo", () => undo(id)));
  });
}

export function undo(id) {
  return attempt(async () => {
    await app.backend.undo(id);
    toast("Undone.");
  });
}

/** The known classes, and those that decisions have named. */
export function classNames() {
  const given = [...app.labels.values(), ...app.answers.values()];
  const names = new Set([...app.summary.classes.map((own) => own.name), ...given]);
  for (const reserved of [SKIPPED, app.content.naming.nameless]) names.delete(reserved);
  return [...names].sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
}

export function rowsWhere(test) {
  const found = [];
  for (let row = 0; row < app.group.length; row++) if (test(row)) found.push(row);
  return found;
}

/** Whether the row came with a label. One given on this page is in `app.labels`. */
export const isLabelled = (row) => app.content.rows.labelled[row] === 1;
export const bestName = (row) => app.content.rows.names[app.content.rows.best[row]];
export const groupRows = (id) => rowsWhere((row) => app.group[row] === id);
export const groupTitle = (id) => app.groups.get(id)?.name ?? `Group ${id}`;
export const openGroups = () => app.summary.groups.filter((group) => !app.groups.has(group.id));
