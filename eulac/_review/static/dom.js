// Elements are made here and never from markup, so users' text stays text.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Children may be nested lists. False, null and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** As in h("p.quiet", { id: "count" }, "3 rows"). */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const named = { class: classes.join(" ") || null, ...attributes };
  return build(document.createElement(tag), named, children);
}

export function button(text, onclick, attributes) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

export function section(id, title, ...children) {
  return h("section", { id }, h("h2", null, title), children);
}

/** The first column is text, and heads its row. */
export function table(name, header, rows) {
  return h("div.scroll", { role: "region", "aria-label": name, tabindex: 0 },
    h("table", null,
      h("thead", null, h("tr", null, header.map((title) => h("th", { scope: "col" }, title)))),
      h("tbody", null, rows.map(([first, ...rest]) =>
        h("tr", null, h("th", { scope: "row" }, first), rest.map((cell) => h("td", null, cell)))))));
}

export function showProblem(text) {
  fill(document.getElementById("problem"), text);
}

export function toast(...children) {
  const place = document.getElementById("toast");
  fill(place, children, children.length > 0 && button("✕", () => toast(), { "aria-label": "Dismiss" }));
}
