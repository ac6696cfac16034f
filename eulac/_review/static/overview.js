// The answer, its doubts and the next step; then the groups, the batches and the known classes.

import { app, openGroups } from "page/app.js";
import { card } from "page/card.js";
import { shareBar, trend } from "page/charts.js";
import { h, section, table } from "page/dom.js";
import { isAuditDone } from "page/download.js";
import { counted, number, percent, span, sum, VERDICTS } from "page/words.js";

const OPEN_CARDS = 9;
const CHANGES = { moved: "moved", vanished: "absent", grew: "more common", shrank: "less common" };
const MOVED = "A class has moved where its rows look different from its labelled ones, as after a new wording or device. " +
  "Such rows can be mistaken for a new class, and hide one.";

function nextStep() {
  const { verdict, nextStep: told } = app.summary, { monitor } = app.content;
  const group = openGroups().find((own) => !monitor || own.sizes.at(-1) > 0);
  const step = (text, href, action) => [h("p", null, h("b", null, "Next: "), text), href && h("a.button.primary", { href }, action)];
  const isDone = isAuditDone(), hasDecisions = app.backend.scanAgain ? app.unscanned : app.log.length > 0 || isDone;
  if (verdict === "inconclusive" && (app.backend.drawAudit || (app.audit && !isDone))) {
    return step("Label a random sample. That settles how much is new, whatever else has changed.", "#audit",
      app.answers.size && !isDone ? "Go on with the audit" : "Start the audit");
  }
  if (group && verdict !== "inconclusive") {
    return step("Read each group, untick the rows that do not belong, and name it. The next scan knows it as a class.",
      `#group?id=${group.id}`, `Open group ${group.id}`);
  }
  return hasDecisions ? step("Scan again with your decisions.", "#decisions", "Go to the decisions") : step(told);
}

function figure() {
  const { batches, verdict, share, interval } = app.summary;
  if (batches.length > 1) return h("figure", null, h("figcaption", null, "New share, batch by batch"), trend(batches));
  const isRange = interval && verdict !== "new_classes";
  return h("figure", null,
    h("figcaption", null, h("strong", null, isRange ? span(interval) : percent(share)), " new"),
    shareBar(app.summary));
}

function answer() {
  const told = app.summary, { batches } = told, last = batches.at(-1);
  const isPooled = batches.length > 1 && !app.content.monitor;
  const mood = told.verdict === "nothing_new" && !told.measured ? "inconclusive" : told.verdict ?? "inconclusive";
  return h(`section.${mood}`, { id: "verdict" },
    h("div", null,
      h("p.eyebrow", null, isPooled ? `All ${batches.length} batches together` : `What is new in ${last.name}`),
      h("h1", null, told.headline),
      isPooled && h("p", { id: "last" }, h("b", null, `The last batch, ${last.name}. `), `${last.headline}.`),
      h("p", null, told.certainty, " ", h(told.verdict === "new_classes" ? "span.quiet" : "span", null, told.assumption)),
      told.doubts.length > 0 && h("ul.caution", { id: "doubts" }, told.doubts.map((doubt) => h("li", null, doubt))),
      h(told.hasEvents ? "ul.events" : "ul.events.quiet", { id: "events" }, told.events.map((event) => h("li", null, event))),
      told.classes.some((own) => own.change === "moved") && h("p.quiet", null, MOVED),
      told.notes.map((note) => h("p.quiet", null, note))),
    h("div.figures", null, figure(), classifier()),
    h("div.next", null, nextStep()));
}

function classifier() {
  const cost = app.summary.classifier;
  return cost && h("div", { id: "classifier" },
    h("p", null, cost.sentence, cost.before != null && ` It is right on ${percent(cost.before)} of the labelled rows.`));
}

function groups() {
  const { groups: all, scattered } = app.summary;
  const open = openGroups(), decided = all.filter((group) => !open.includes(group));
  const cards = (some) => some.length > 0 && h("div.cards", null, some.map(card));
  const rest = open.slice(OPEN_CARDS), isRoomy = all.length <= OPEN_CARDS;
  return (all.length > 0 || scattered > 0) && section("groups",
    app.summary.verdict === "inconclusive" ? "Groups that may be new" : all.length ? "Groups" : "Strays",
    cards([...open.slice(0, OPEN_CARDS), ...(isRoomy ? decided : [])]),
    rest.length > 0 && h("details", { id: "smaller" }, h("summary", null, counted(rest.length, "further group")), cards(rest)),
    !isRoomy && decided.length > 0 &&
      h("details", { id: "decided" }, h("summary", null, counted(decided.length, "decided group")), cards(decided)),
    scattered > 0 && h("p.quiet", null, "Unlike the known classes, but in no group: ",
      h("a", { href: "#rows?show=strays" }, counted(scattered, "row")), "."));
}

function batches() {
  const all = app.summary.batches;
  return all.length > 1 && section("batches", "Batch by batch", h("div.panel", null,
    table("Batches", ["Batch", "Rows", "Answer", "New", "Interval", "Also"], all.map((own) => [
      own.name, number(own.rows), VERDICTS[own.verdict] ?? "", percent(own.share),
      own.interval && span(own.interval), own.events.join(", "),
    ]))));
}

function classes() {
  const all = [...app.summary.classes].sort((one, other) => Boolean(other.change) - Boolean(one.change) || other.predicted - one.predicted);
  const [before, now] = ["labelled", "predicted"].map((kind) => sum(all.map((own) => own[kind])) || 1);
  const withShare = (rows, total) => `${number(rows)} (${percent(rows / total)})`;
  return section("classes", "Known classes", h("details.panel", { id: "class-table", open: all.length <= 12 },
    h("summary", null, `${counted(all.length, "class", "es")}, in the labelled rows and now`),
    table("Known classes", ["Class", "Labelled rows", "Rows now", "Change"], all.map((own) => [
      h("a", { href: `#rows?${new URLSearchParams({ show: `class ${own.name}` })}` }, own.name),
      withShare(own.labelled, before), withShare(own.predicted, now),
      CHANGES[own.change] ?? (own.predicted ? "" : "absent"),
    ]))));
}

export function overview() {
  const { warnings, embedders, labelledRows } = app.summary;
  return [
    answer(),
    warnings.length > 0 && h("details.caution", { id: "warnings", open: warnings.length < 4 },
      h("summary", null, counted(warnings.length, "warning")), h("ul", null, warnings.map((text) => h("li", null, text)))),
    groups(),
    batches(),
    classes(),
    h("p.quiet.footnote", null, `Made by eulac from ${counted(labelledRows, "labelled row")}. `, embedders.join(" "),
      !app.backend.scanAgain && " This file holds your rows: share it as you would share the data."),
  ];
}
