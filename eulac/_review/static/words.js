// Numbers and names in the words that the command uses too.

export const number = (value) => value.toLocaleString("en-US");
export const counted = (value, thing, ending = "s") => `${number(value)} ${thing}${value === 1 ? "" : ending}`;
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.005 ? 2 : 1)}%`;
export const span = ([low, high]) => (low > 0 ? `${percent(low)} to ${percent(high)}` : `at most ${percent(high)}`);
export const quoted = (name) => `“${name}”`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const VERDICTS = { new_classes: "New classes", nothing_new: "Nothing new", inconclusive: "Cannot tell" };

/** Without letter case and accents. */
export const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
