// Small charts, made of boxes so that their text keeps its size on any screen.

import { h } from "page/dom.js";
import { percent, span } from "page/words.js";

const at = (share, end) => `${(100 * share) / end}%`;

/** Never below 20%, so that next to nothing looks like next to nothing. */
function axisEnd(estimates) {
  const largest = Math.max(...estimates.map((own) => own.interval?.[1] ?? own.share));
  return [0.2, 0.5].find((end) => 1.1 * largest < end) ?? 1;
}

const told = ({ share, interval }) => `${percent(share)}${interval ? ` (${span(interval)})` : ""}`;

export function shareBar(estimate) {
  const end = axisEnd([estimate]), [low, high] = estimate.interval ?? [0, 0];
  return h("div", { role: "img", "aria-label": told(estimate) },
    h("div.range", null,
      h("i", { style: `left: ${at(low, end)}; width: ${at(high - low, end)}` }),
      h("b", { style: `left: ${at(estimate.share, end)}` })),
    h("div.axis", null, h("span", null, "0%"), h("span", null, `${100 * end}%`)));
}

/** The new share of each batch, with its interval. */
export function trend(batches) {
  const end = axisEnd(batches), isRoomy = batches.length <= 6;
  const label = batches.map((own) => `${own.name}: ${told(own)}`).join("; ");
  return h("div", { id: "trend", role: "img", "aria-label": `New share by batch. ${label}` },
    h("div.columns", null, batches.map((own, number) => {
      const [low, high] = own.interval ?? [own.share, own.share];
      return h(`div.${own.verdict ?? "inconclusive"}`, { title: `${own.name}: ${told(own)}` },
        h("i", { style: `bottom: ${at(low, end)}; height: ${at(high - low, end)}` }),
        h("b", { style: `bottom: ${at(own.share, end)}` }),
        (isRoomy || number === batches.length - 1) && h("span", { style: `bottom: ${at(high, end)}` }, percent(own.share)));
    })),
    h("div.axis", null, h("span", null, batches[0].name), h("span", null, batches.at(-1).name)));
}

export function sparkline(shares, names) {
  const end = Math.max(...shares) || 1, labels = shares.map((share, own) => `${names[own]}: ${percent(share)}`);
  return h("div.spark", { role: "img", "aria-label": labels.join("; ") },
    shares.map((share, own) => h("i", { title: labels[own], style: `height: ${at(share, end)}` })));
}
