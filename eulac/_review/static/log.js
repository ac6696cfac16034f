// The decisions so far, and the way to a scan that knows them.

import { app, attempt, undo } from "page/app.js";
import { button, fill, h, section, toast } from "page/dom.js";
import { decisionsFile, isAuditDone, save } from "page/download.js";
import { counted } from "page/words.js";

const PLACEHOLDER = "DECISIONS.csv"; // as in command.py
let progress = null;

/** A monitor merges no group that has a name, so the labels come last. */
function commands(file) {
  const { command, mute, merge, scan } = app.content.next, at = command.lastIndexOf(PLACEHOLDER), lines = [];
  for (const { kind, group, into } of app.backend.decisions()) {
    if (kind === "mute" && mute) lines.push(`${mute} ${group}`);
    if (kind === "merge" && merge && !new Map(app.content.decided).get(into)?.name) lines.push(`${merge} ${group} ${into}`);
  }
  if (file) lines.push(command.slice(0, at) + file.name + command.slice(at + PLACEHOLDER.length));
  if (scan && lines.length) lines.push(scan);
  return lines.join("\n");
}

function handOver() {
  const file = decisionsFile(), text = commands(file), { next, download, monitor } = app.content;
  const code = h("code", { id: "command" }, text);
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."), () => getSelection().selectAllChildren(code));
  if (!text) return h("p", null, "Once a row has a label, the file to download and the next command are here.");
  return [
    h("ol.steps", null,
      file && h("li", null, button(`Download ${counted(file.labels, "label")}`, () => save(file), { id: "download", class: "primary" }),
        h("p.quiet", null, `Put ${file.name} in the folder where the scan was run, or send it to whoever ran it.`)),
      h("li", null, h("p", null, next.python ? "Repeat the call in Python, with the labels:" : "Run there:"),
        h("pre", null, code), button("Copy", copy))),
    file && !monitor && h("p.quiet", null,
      isAuditDone() ? "The file holds an audit, so it goes with this batch alone."
        : download.columns.length ? "The file holds the rows themselves, so it also serves with later batches."
          : "The file names rows of this batch. To use it with a later batch, name both batches."),
    h("p.quiet", null, "Until you download them, your decisions are in this browser alone."),
  ];
}

function scanAgain() {
  const line = h("span", { id: "stage" });
  const tell = () => fill(document.getElementById("stage") ?? line, progress && `${progress.stage}… ${Math.round(progress.seconds)} s`);

  async function start() {
    if (progress) return;
    progress = { stage: "Starting", seconds: 0 };
    app.redraw();
    await attempt(async () => {
      try {
        await app.backend.scanAgain((now) => tell((progress = now)));
      } finally {
        progress = null;
      }
      if (location.hash === "#decisions") location.hash = "";
      toast(`Scanned again. ${app.summary.headline}.`);
    });
  }

  fill(line, progress && `${progress.stage}…`);
  return [
    h("p", null, "Every decision is saved, and counts for the next batch. Scan this one again to see the effect now."),
    h("div.bar", null,
      button("Scan again", start, { id: "scan", class: "primary", "aria-disabled": String(Boolean(progress)) }),
      progress && h("progress", { "aria-label": "Scanning" }), line),
  ];
}

function auditLine() {
  const done = app.audit?.keys.filter((key) => app.answers.has(key)).length;
  return done > 0 && h("li", null,
    h("span", null, `Audit: ${done} of ${counted(app.audit.keys.length, "row")}.`,
      !isAuditDone() && " Its labels teach the next scan, and the interval needs the whole round."),
    h("a.button", { href: "#audit" }, "Open"));
}

export function log() {
  const entries = [auditLine(), ...app.log.toReversed().map(({ id, time, sentence }) => h("li", null,
    h("span", null, sentence, " ", h("small.quiet", null, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }))),
    button("Undo", () => undo(id), { "aria-label": `Undo: ${sentence}` })))].filter(Boolean);
  return [
    h("header.title", null, h("h1", null, "Decisions")),
    h("div.panel.narrow", null, section("next", "The next scan", app.backend.scanAgain ? scanAgain() : handOver())),
    h("div.panel.narrow", null, section("log", "So far",
      entries.length ? h("ul.log", null, entries) : h("p.quiet", null, "None yet. Name a group, label some rows, or do the audit."))),
  ];
}
