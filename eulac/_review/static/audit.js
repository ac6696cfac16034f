// An audit, one row at a time. Nothing here shows what the scan took the row for.

import { app, attempt, bestName, classNames, isLabelled, rowsWhere, SKIPPED } from "page/app.js";
import { shareBar } from "page/charts.js";
import { button, fill, h } from "page/dom.js";
import { approximateShare } from "page/interval.js";
import { picker } from "page/picker.js";
import { cells, distinct, examples } from "page/row.js";
import { columnsNote } from "page/rowlist.js";
import { counted, percent, quoted, span } from "page/words.js";

const ROUND = 100, DIGITS = 9;
let revisited = null; // the key of a row that is answered and on show again

const title = (name) => (name === SKIPPED ? "skipped" : name === app.content.naming.nameless ? "new, with no name" : quoted(name));

/** The classes that a digit gives: all where they are few, else in the order of their first use. */
function shortcuts() {
  const names = classNames(), known = app.content.naming.known;
  if (names.some((name) => /^\d/.test(name))) return [];
  const used = app.audit.keys.map((key) => app.answers.get(key)).filter((name) => names.includes(name));
  return [...new Set([...(known.length <= DIGITS ? known : []), ...used])].slice(0, DIGITS);
}

function classExamples(name) {
  const given = app.audit.rows.filter((_, at) => app.answers.get(app.audit.keys[at]) === name);
  const asked = new Set(app.audit.rows), labelOf = (row) => (isLabelled(row) ? bestName(row) : app.labels.get(row));
  const others = rowsWhere((row) => labelOf(row) === name && !asked.has(row));
  const rows = distinct([...others.filter(isLabelled), ...given, ...others], 4);
  return [h("h2", null, `Examples of ${quoted(name)}`), rows.length ? examples(rows, { blind: true }) : h("p.quiet", null, "None yet.")];
}

function question(at) {
  const { keys, rows } = app.audit, key = keys[at], quick = shortcuts(), { nameless } = app.content.naming;
  const done = keys.filter((own) => app.answers.has(own)).length, aside = h("section.panel", { id: "class-examples", "aria-label": "Examples" });

  function answer(name) {
    revisited = null;
    app.backend.answer(key, name);
    app.redraw();
  }

  function back() {
    revisited = keys[Math.max(0, at - 1)];
    app.redraw();
  }

  const name = picker({
    id: "answer", label: "Its class: type a few letters, then Enter", completes: true, inline: true, onChoose: answer,
    onLook: (own) => fill(aside, own ? classExamples(own) : h("p.quiet", null, "Type, or go through the classes with ↓, to see examples of each.")),
  });
  const actions = [
    ...quick.map((own, digit) => [String(digit + 1), own, () => answer(own)]),
    ["+", "New, no name", () => answer(nameless)],
    ["?", "Skip", () => answer(SKIPPED)],
    ["ArrowLeft", "Back", back],
  ];
  name.input.dataset.focus = "always";
  name.input.setAttribute("aria-describedby", "asked");
  name.input.addEventListener("keydown", (event) => {
    const [, , action] = actions.find(([own]) => own === event.key) ?? [];
    if (!action || name.input.value || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) action();
  });

  const previous = app.answers.get(keys[at - 1]), given = app.answers.get(key);
  return [
    h("header.title", null, h("h1", null, "Audit"), h("span", { id: "position" }, `Row ${at + 1} of ${keys.length}`),
      h("progress", { value: done, max: keys.length, "aria-label": "Rows answered" })),
    app.audit.earlier && h("p.bar.caution", null, `This round is of ${app.audit.earlier}, an earlier batch.`, drawButton("Audit the latest instead")),
    h("div.split.asking", null,
      h("section.panel", { "aria-label": "The row to label" },
        h("div", { id: "asked" }, cells(rows[at], { blind: true, large: true })),
        columnsNote(),
        h("p.quiet", null, given ? `You said: ${title(given)}.` : previous ? `The row before: ${title(previous)}.`
          : "These rows were drawn at random. Our guess is hidden, as it would sway yours."),
        h("div.keys", null, actions.map(([own, text, action]) =>
          button([h("kbd", null, own === "ArrowLeft" ? "←" : own), text], action))),
        name.element),
      aside),
  ];
}

function offlineResult() {
  const { keys, strata } = app.audit, known = new Set(app.content.naming.known);
  if (!strata) return h("p", null, "The next scan joins this round to the earlier ones, and gives the interval.");
  const outcomes = keys.map((key) => app.answers.get(key)).map((name) => (name === SKIPPED ? "skipped" : known.has(name) ? "known" : "new"));
  return figure(approximateShare(app.audit, outcomes), "This 95% interval is approximate. The next scan gives the exact one.");
}

function servedResult() {
  if (app.backend.isSaving()) return h("p", null, "Saving…");
  if (!app.audit.result) return h("p", null, "No row has a label, so there is no interval.");
  return figure(app.audit.result, "This is an exact 95% interval, from all rounds.");
}

function figure(estimate, note) {
  return h("figure", { id: "interval" },
    h("figcaption", null, h("strong", null, span(estimate.interval)), ` of the batch is new. The best estimate is ${percent(estimate.share)}.`),
    shareBar(estimate), h("p.quiet", null, `${note} It rests on the random draw alone, whatever else has changed.`));
}

const drawButton = (text, kind) =>
  button(text, () => attempt(() => app.backend.drawAudit(ROUND)), { id: "draw", class: kind });

function finished() {
  const { keys, round } = app.audit, skipped = keys.filter((key) => app.answers.get(key) === SKIPPED);
  const revisit = (key) => () => {
    revisited = key;
    app.redraw();
  };
  return [
    h("header.title", null, h("h1", null, `Round ${round} of the audit is done`), app.audit.earlier),
    h("section.panel.narrow", { "aria-label": "Result" },
      app.backend.drawAudit ? servedResult() : offlineResult(),
      skipped.length > 0 && h("p", null, `${counted(skipped.length, "skipped row")} may be new or not, which widens the interval.`),
      h("div.bar", null,
        h("a.button.primary", { href: "#decisions", id: "onwards", "data-focus": true }, "Go to the decisions"),
        app.backend.drawAudit && drawButton(app.audit.earlier ? "Audit the latest batch" : `Label ${ROUND} more`))),
    h("details.panel.narrow", { id: "answers" }, h("summary", null, "Your answers"),
      h("ol.rows", null, keys.map((key, at) => h("li", null, h("div.fixed", null,
        cells(app.audit.rows[at], { blind: true, most: 5 }), button(title(app.answers.get(key)), revisit(key))))))),
  ];
}

export function audit() {
  if (!app.audit) {
    return [h("header.title", null, h("h1", null, "Audit")), h("section.panel.narrow", { "aria-label": "Start" },
      h("p", null, "Labels for a random sample settle how much of the batch is new, whatever else has changed."),
      app.backend.drawAudit ? drawButton(`Draw ${ROUND} rows`, "primary")
        : h("p", null, "This page has no sample to label. Scan with ", h("code", null, `--audit ${ROUND}`), " to get one as a file."))];
  }
  const { keys } = app.audit, again = keys.indexOf(revisited);
  const at = again >= 0 ? again : keys.findIndex((key) => !app.answers.has(key));
  return at >= 0 ? question(at) : finished();
}
