// A field for a class's name, which completes the known ones and takes new ones.

import { app, classNames, SKIPPED } from "page/app.js";
import { fill, h } from "page/dom.js";
import { matcher } from "page/search.js";
import { folded, quoted } from "page/words.js";

const tidy = (text) => text.replace(/[\p{Cc}\s]+/gu, " ").trim();

function sameName(one, other) {
  const loose = (name) => (app.content.naming.keepCase ? name : name.toLowerCase()).replace(/(?<=\S)[ _-]+(?=\S)/g, " ");
  return loose(one) === loose(other);
}

/** With `completes`, Enter takes the best completion. Without, it takes what was typed. */
function choices(text, completes) {
  const names = classNames(), typed = tidy(text), test = matcher(typed.replaceAll("_", " "));
  const exact = names.find((name) => name === typed) ?? names.find((name) => sameName(name, typed));
  const starts = (name) => Number(folded(name).startsWith(folded(typed)));
  const others = names.filter((name) => name !== exact && test(folded(name)));
  const known = others.sort((one, other) => starts(other) - starts(one)).map((name) => ({ name }));
  if (exact) return [{ name: exact }, ...known];
  if (!typed || typed === SKIPPED || sameName(typed, app.content.naming.nameless)) return known;
  const fresh = { name: typed, isNew: true };
  return completes ? [...known, fresh] : [fresh, ...known];
}

/**
 * `onChoose` gets a name, and `onLook` the highlighted one. An `inline` list is always open.
 * Gives the element, its input, and `choose`, which does what Enter does.
 */
export function picker({ id, label, onChoose, onLook, completes = false, inline = false }) {
  let options = [], active = -1;
  const list = h("ul.choices", { id: `${id}-choices`, role: "listbox", "aria-label": "Classes" });
  const input = h("input", {
    id, type: "text", role: "combobox", autocomplete: "off", autocapitalize: "none", spellcheck: "false",
    maxlength: 200, "aria-autocomplete": "list", "aria-controls": list.id, "data-keep": true,
    oninput: refresh, onkeydown, onfocus: () => open(true), onblur: () => open(inline),
  });

  function open(isOpen) {
    list.hidden = !(isOpen && options.length);
    input.setAttribute("aria-expanded", String(!list.hidden));
  }

  function highlight(at) {
    active = at;
    [...list.children].forEach((item, own) => item.setAttribute("aria-selected", String(own === at)));
    const item = list.children[at];
    if (item) {
      input.setAttribute("aria-activedescendant", item.id);
      list.scrollTop = item.offsetTop - list.clientHeight / 2;
    } else input.removeAttribute("aria-activedescendant");
    onLook?.(options[at]?.name);
  }

  function refresh() {
    input.setCustomValidity("");
    options = choices(input.value, completes);
    fill(list, options.map(({ name, isNew }, at) => h("li", {
      id: `${id}-${at}`, role: "option", onmousedown: (event) => event.preventDefault(),
      onclick: () => take(at), onmouseenter: () => onLook?.(name),
    }, isNew ? ["New class ", h("b", null, quoted(name))] : name)));
    open(inline || document.activeElement === input);
    highlight(input.value.trim() && options.length ? 0 : -1);
  }

  /** Where a button confirms, a click only fills the field in. */
  function take(at) {
    if (inline) return choose(at);
    input.value = options[at].name;
    refresh();
    open(false);
  }

  function choose(at = active) {
    const option = options[at];
    if (!option) {
      input.setCustomValidity(input.value.trim() ? "That stands for rows with no class. Choose another name." : "Type a name.");
      return input.reportValidity();
    }
    input.value = "";
    refresh();
    open(inline);
    onChoose(option.name);
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Enter") return event.repeat || choose();
    open(Boolean(step) || inline);
    if (step) highlight(Math.max(0, Math.min(options.length - 1, active + step)));
  }

  refresh();
  const element = h(inline ? "div.picker.inline" : "div.picker", null, h("label", { for: id }, label), input, list);
  return { element, input, choose: () => choose() };
}
