// The backend of a report: decisions live in the browser's storage until they are downloaded.

import { app } from "page/app.js";
import { replay } from "page/decisions.js";
import { showProblem } from "page/dom.js";

const NOT_KEPT = "This browser does not keep your decisions. Download them before you close the page.";

export function offline(content) {
  // Each decision and answer has an entry of its own, so two tabs never overwrite each other's.
  const prefix = `eulac/${content.id}/`, unsaved = new Map();

  function write(name, value) {
    try {
      if (value === undefined) localStorage.removeItem(prefix + name);
      else localStorage.setItem(prefix + name, JSON.stringify(value));
      unsaved.delete(name);
    } catch {
      unsaved.set(name, value);
      showProblem(NOT_KEPT);
    }
  }

  function read(kind) {
    let stored = [];
    try {
      stored = Object.entries(localStorage).filter(([name]) => name.startsWith(prefix));
    } catch {
      // Storage is switched off, which the first write will report.
    }
    const parsed = stored.map(([name, text]) => [name.slice(prefix.length), JSON.parse(text)]);
    const entries = [...new Map([...parsed, ...unsaved])];
    return entries.filter(([name, value]) => name.startsWith(kind) && value).map(([, value]) => value);
  }

  const decisions = () => read("decision/").sort((one, other) => one.time - other.time);

  function load() {
    Object.assign(app, replay(decisions(), content), { answers: new Map([...(content.answered ?? []), ...read("answer/")]) });
  }

  Object.assign(app, { content, summary: content.summary, audit: content.audit });
  load();
  addEventListener("storage", () => {
    load();
    app.redraw();
  });

  return {
    decisions,
    decide(decision) {
      const time = Math.max(Date.now(), (app.log.at(-1)?.time ?? 0) + 1);
      const id = `${time}-${Math.random().toString(36).slice(2)}`;
      write(`decision/${id}`, { ...decision, id, time });
      load();
      return app.log.find((entry) => entry.id === id);
    },
    undo(id) {
      write(`decision/${id}`, undefined);
      load();
    },
    answer(key, name) {
      write(`answer/${key}`, [key, name]);
      app.answers.set(key, name);
    },
    picture: (row) => content.pictures[row],
    map: async () => content.map,
  };
}
