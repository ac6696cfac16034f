// What a list of decisions amounts to. A monitor works this out itself.

import { SCATTERED } from "page/app.js";
import { counted, quoted } from "page/words.js";

export function replay(decisions, { rows, decided }) {
  const group = [...rows.group], groups = new Map(decided), log = [];
  const byGroup = new Map(), byHand = new Map();
  const numbers = new Map(rows.key.map((key, row) => [key, row]));

  /** The group's ticked rows. The unticked ones leave it. */
  function ticked(decision) {
    const without = new Set(decision.without), found = [];
    group.forEach((id, row) => {
      if (id !== decision.group || rows.labelled[row]) return;
      if (without.has(rows.key[row])) group[row] = SCATTERED;
      else found.push(row);
    });
    return found;
  }

  for (const decision of decisions) {
    const { id, time, kind, name, into } = decision;
    let sentence;
    if (kind === "label") {
      for (const key of decision.rows) byHand.set(numbers.get(key), name);
      sentence = `${counted(decision.rows.length, "row")} labelled ${quoted(name)}.`;
    } else if (kind === "mute") {
      groups.set(decision.group, { muted: true, decision: id });
      sentence = `Group ${decision.group} is muted.`;
    } else {
      const members = ticked(decision), label = name ?? groups.get(into)?.name;
      for (const row of members) {
        if (label) byGroup.set(row, label);
        if (kind === "merge") group[row] = into;
      }
      groups.set(decision.group, { name, into, decision: id });
      const outcome = kind === "name" ? `is ${quoted(name)}` : `is part of group ${into}`;
      sentence = `Group ${decision.group} ${outcome} (${counted(members.length, "row")}).`;
    }
    log.push({ id, time, sentence });
  }
  return { group, groups, log, labels: new Map([...byGroup, ...byHand]) };
}
