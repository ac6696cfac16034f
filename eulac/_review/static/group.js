// One group: all its rows, and what can be decided about it.

import { app, decide, groupRows, groupTitle, openGroups } from "page/app.js";
import { outcome, size, traits, typicalFirst } from "page/card.js";
import { colourStyle } from "page/colours.js";
import { button, fill, h } from "page/dom.js";
import { picker } from "page/picker.js";
import { rowList, sampleNote } from "page/rowlist.js";
import { counted, number } from "page/words.js";

const drafts = new Map();

/** The keys of a group's unticked rows. They outlast a reload where the browser allows. */
function draftOf(id) {
  const name = `eulac/${app.content.id}/unticked/${id}`;
  if (!drafts.has(name)) {
    const unticked = new Set(), shown = {};
    const keep = () => {
      try { sessionStorage.setItem(name, JSON.stringify([...unticked])); } catch { /* until the page closes, then */ }
    };
    try { JSON.parse(sessionStorage.getItem(name))?.forEach((key) => unticked.add(key)); } catch { /* none kept */ }
    drafts.set(name, { unticked, shown, keep });
  }
  return drafts.get(name);
}

function actions(group, rows, { unticked }) {
  const keys = rows.map((row) => app.content.rows.key[row]), without = () => keys.filter((key) => unticked.has(key));
  const withTicked = (decision) => without().length < keys.length && decide({ group: group.id, without: without(), ...decision });
  const name = picker({ id: "name", label: "New or known class", onChoose: (name) => withTicked({ kind: "name", name }) });
  const confirm = button("", name.choose, { id: "confirm", class: "primary" });
  const others = app.summary.groups.filter((other) => other !== group && app.groups.get(other.id)?.into == null);
  const into = h("select", { id: "into" }, others.map((other) =>
    h("option", { value: other.id }, `${groupTitle(other.id)}${other.words.length ? `: ${other.words.slice(0, 3).join(", ")}` : ""}`)));
  const merge = button("Merge", () => withTicked({ kind: "merge", into: Number(into.value) }), { id: "merge" });

  function count() {
    const ticked = keys.length - without().length;
    fill(confirm, `Name ${counted(ticked, "row")}`);
    confirm.disabled = merge.disabled = ticked === 0;
  }

  count();
  const muting = app.content.monitor ? "Muted rows are still counted, and raise no alarm." : "Muting folds it away on this page; only a monitor remembers that.";
  return {
    count,
    element: h("div.actions", null,
      h("div.line", null, name.element, confirm),
      others.length > 0 && h("div.line", null, h("div", null, h("label", { for: "into" }, "Or it is the same as"), into), merge),
      h("div.line", null, h("p.quiet", null, `Or it is noise. ${muting}`),
        button("Mute", () => decide({ kind: "mute", group: group.id }), { id: "mute" }))),
  };
}

function onwards() {
  const [next] = openGroups(), href = next ? `#group?id=${next.id}` : "#decisions";
  return h("a.button.primary", { href, id: "onwards", "data-focus": true }, next ? `Next: group ${next.id}` : "Go to the decisions");
}

export function groupView(query) {
  const group = app.summary.groups.find((own) => String(own.id) === query.get("id"));
  if (!group) return [h("h1", null, "There is no such group"), h("p", null, h("a", { href: "#" }, "Back to the answer"))];
  const rows = typicalFirst(group, groupRows(group.id)), draft = draftOf(group.id), keys = app.content.rows.key;
  const decided = outcome(group), form = !decided && actions(group, rows, draft);

  function tick(some, isTicked) {
    for (const row of some) draft.unticked[isTicked ? "delete" : "add"](keys[row]);
    draft.keep();
    form.count();
  }

  const tickAll = (isTicked) => () => {
    tick(rows, isTicked);
    app.redraw();
  };

  return [
    h("header.title", { style: colourStyle(group.id) }, h("h1.dot", null, groupTitle(group.id)), h("span.quiet", null, size(group)),
      h("a", { href: `#rows?show=group+${group.id}` }, "Show on the map")),
    h("div.split", { style: colourStyle(group.id) },
      h("div.side", null,
        h("section.panel.decide", { "aria-label": "Decide" }, decided ? [decided, onwards()] : form.element),
        h("section.panel", { "aria-label": "What sets it apart" }, traits(group))),
      h("section.panel.untick", { "aria-label": "Rows" },
        h("div.bar", null,
          h("h2", null, form ? `Untick what does not belong (${number(rows.length)})` : counted(rows.length, "row")),
          form && [button("All", tickAll(true), { id: "all", "aria-label": "Tick all" }), button("None", tickAll(false), { id: "none", "aria-label": "Tick none" })]),
        sampleNote(),
        rowList(rows, {
          shown: draft.shown,
          isTicked: (row) => !draft.unticked.has(keys[row]),
          onTick: form && ((row, isTicked) => tick([row], isTicked)),
          withStanding: (row) => app.labels.has(row),
        }))),
  ];
}
