// Starts the page, and shows the view that the address names.

import { app } from "page/app.js";
import { audit } from "page/audit.js";
import { fill, h, showProblem, toast } from "page/dom.js";
import { explore } from "page/explore.js";
import { groupView } from "page/group.js";
import { log } from "page/log.js";
import { mapPoints } from "page/map.js";
import { offline } from "page/offline.js";
import { overview } from "page/overview.js";
import { served } from "page/served.js";

const VIEWS = new Map([["", overview], ["group", groupView], ["rows", explore], ["audit", audit], ["decisions", log]]);
const TABS = [["", "Answer"], ["rows", "Rows"], ["audit", "Audit"], ["decisions", "Decisions"]];
const main = document.getElementById("view");

function draw() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  document.title = `What is new in ${app.content.title}`;
  fill(document.getElementById("top"),
    h("span.brand", null, "eulac ", h("span.quiet", null, app.content.title)),
    h("nav", { "aria-label": "Views" }, TABS.map(([own, text]) =>
      h("a", { href: `#${own}`, id: `tab-${own}`, "aria-current": own === (name === "group" ? "" : name) && "page" },
        text, own === "decisions" && app.log.length > 0 && h("span.badge", null, app.log.length)))));
  fill(main, (VIEWS.get(name) ?? overview)(new URLSearchParams(query)));
  main.querySelector("h1").tabIndex = -1;
}

/** After a change. What was open or typed stays so, and the focus stays or moves on to the next step. */
app.redraw = () => {
  const focused = document.activeElement, hadFocus = focused !== document.body;
  const folds = [...main.querySelectorAll("details[id]")], fields = [...main.querySelectorAll("[data-keep]")];
  draw();
  for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
  for (const { id, value } of fields.filter((field) => field.value)) {
    Object.assign(document.getElementById(id) ?? {}, { value }).dispatchEvent?.(new Event("input"));
  }
  const next = main.querySelector("[data-focus]"), same = focused.id && document.getElementById(focused.id);
  if (next?.dataset.focus === "always") next.focus({ preventScroll: true });
  else if (hadFocus && !focused.isConnected) (same && !same.disabled ? same : next ?? main.querySelector("h1")).focus({ preventScroll: true });
};

function arrive() {
  draw();
  scrollTo(0, 0);
  (main.querySelector("[data-focus=always]") ?? main.querySelector("h1")).focus({ preventScroll: true });
}

// Paper cannot unfold anything.
let folded = [];
addEventListener("beforeprint", () => (folded = [...main.querySelectorAll("details:not([open])")]).forEach((own) => (own.open = true)));
addEventListener("afterprint", () => folded.forEach((own) => (own.open = false)));

try {
  const content = JSON.parse(document.getElementById("content").textContent);
  app.backend = content ? offline(content) : await served();
  if (content) await mapPoints(); // which settles the groups' colours
  addEventListener("hashchange", () => {
    if (location.hash) toast();
    arrive();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", app.redraw);
  arrive();
} catch (error) {
  showProblem(error.message);
  throw error;
}
