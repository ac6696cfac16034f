// A report's first figure for a finished audit. The next scan gives the exact interval.

import { sum } from "page/words.js";

/**
 * The strata's own limits, combined by squaring and adding (Zou and Donner's MOVER).
 * `outcomes` has "new", "known" or "skipped" for each row; a skipped row may be either.
 */
export function approximateShare({ strata, stratum }, outcomes) {
  const count = (at, kind) => outcomes.filter((outcome, row) => stratum[row] === at && outcome === kind).length;
  const parts = strata.map((own, at) => ({ ...own, hits: count(at, "new"), skipped: count(at, "skipped"), drawn: own.limits.length - 1 }));

  function end(side, hitsOf) {
    const rate = (part) => hitsOf(part) / Math.max(part.drawn, 1);
    const variance = (part) => part.unseen * (part.weight * (part.limits[hitsOf(part)][side] - rate(part))) ** 2;
    const limit = sum(parts.map((part) => part.weight * rate(part))) + (side ? 1 : -1) * Math.sqrt(sum(parts.map(variance)));
    return Math.max(0, Math.min(1, limit));
  }

  return {
    share: sum(parts.map((part) => (part.weight * part.hits) / Math.max(part.drawn - part.skipped, 1))),
    interval: [end(0, (part) => part.hits), end(1, (part) => part.hits + part.skipped)],
  };
}
