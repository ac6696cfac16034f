// The backend of `eulac review`: the monitor keeps every decision. Addresses are relative, and so
// carry the token of the page's own.

import { app } from "page/app.js";
import { showProblem } from "page/dom.js";

const GONE = "The server does not answer, so this was not saved. Start `eulac review` again: it has all earlier decisions.";

async function ask(path, body, keepalive = false) {
  const post = { method: "POST", keepalive, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error(GONE);
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export async function served() {
  let queue = Promise.resolve(), revision, map, waiting = 0;
  const unsaved = new Map(); // audit answers on their way

  /** Requests go one at a time, so that a late reply never hides a newer one. */
  function inTurn(task) {
    const done = queue.then(task);
    queue = done.catch(() => {});
    return done;
  }

  async function load() {
    let [state, content] = await Promise.all([ask("state"), app.content ?? ask("content")]);
    while (state.edition !== content.edition) { // a batch was added, or scanned again
      [state, content, map] = await Promise.all([ask("state"), ask("content"), undefined]);
    }
    revision = state.revision;
    Object.assign(app, state, {
      content,
      labels: new Map(state.labels),
      groups: new Map(state.groups),
      answers: new Map([...state.answers, ...unsaved]),
    });
  }

  const change = (path, body) => inTurn(async () => {
    const reply = await ask(path, body);
    await load();
    return reply;
  });

  /** Catches up with other tabs and commands. */
  const catchUp = () => inTurn(async () => {
    if ((await ask("progress")).revision === revision) return;
    await load();
    app.redraw();
  }).catch(() => {});

  await load();
  addEventListener("focus", catchUp);
  addEventListener("hashchange", catchUp);
  addEventListener("pagehide", () => unsaved.forEach((name, key) => ask("answer", { key, name }, true)));

  return {
    decide: (decision) => change("decide", decision),
    undo: (id) => change("undo", { id }),
    drawAudit: (count) => change("audit", { count, batch: app.content.batch }),
    /** The next row shows at once. An answer that cannot be saved is taken back. */
    answer(key, name) {
      const before = app.answers.get(key);
      app.answers.set(key, name);
      unsaved.set(key, name);
      waiting += 1;
      inTurn(async () => {
        let isChanged = true;
        try {
          await ask("answer", { key, name });
          if (unsaved.get(key) === name) unsaved.delete(key);
          isChanged = waiting === 1 && app.audit.keys.every((own) => app.answers.has(own));
          if (isChanged) await load(); // for the interval
        } catch (error) {
          unsaved.delete(key);
          if (before) app.answers.set(key, before);
          else app.answers.delete(key);
          showProblem(error.message);
        }
        waiting -= 1;
        if (isChanged) app.redraw();
      });
    },
    isSaving: () => waiting > 0,
    async scanAgain(onProgress) {
      let progress = await inTurn(() => ask("scan", { batch: app.content.batch }));
      while (progress.running) {
        onProgress(progress);
        await new Promise((resolve) => setTimeout(resolve, 300));
        progress = await ask("progress");
      }
      if (progress.error) throw new Error(progress.error);
      await inTurn(load);
    },
    picture: (row, large) => `image/${app.content.rows.key[row]}${large ? "?large" : ""}`,
    map: () => (map ??= ask(`map?edition=${app.content.edition}`).catch((error) => {
      map = undefined;
      throw error;
    })),
  };
}
