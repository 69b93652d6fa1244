// Builds the page from nodes. Text only ever becomes a text node, never markup.

const SVG = "http://www.w3.org/2000/svg";
const HAN = /\p{Script=Han}/u;

function filled(node, classes, parts) {
  if (classes.length) node.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node) {
      node.append(part);
    } else if (typeof part === "string") {
      node.append(part);
      // Without this, a browser may draw hanzi in their Japanese forms.
      if (HAN.test(part)) node.setAttribute("lang", "zh-Hans");
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (typeof value === "function") node.addEventListener(name, reporting(value));
        else if (value !== false && value != null) node.setAttribute(name, value);
      }
    }
  }
  return node;
}

/** `h("p.quiet", {title: "…", click: handler}, "text", child)`. Falsy parts are left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS(SVG, tag), classes, parts);
}

export function fill(node, ...parts) {
  node.replaceChildren();
  return filled(node, [], parts);
}

/** It ignores clicks while its work is under way, yet keeps the keyboard's focus. */
export function button(classes, label, work, attributes = {}) {
  async function click({ currentTarget: self }) {
    if (self.ariaDisabled) return;
    self.ariaDisabled = "true";
    try {
      await work(self);
    } finally {
      self.ariaDisabled = null;
    }
  }
  return h(`button${classes}`, { type: "button", click }, attributes, label);
}

export function reporting(work) {
  return async (...details) => {
    try {
      await work(...details);
    } catch (error) {
      toast(error.message, true);
    }
  };
}

export function toast(text, failed = false) {
  const toasts = document.querySelector("#toasts");
  const note = toasts.appendChild(h(failed ? "p.failed" : "p", text));
  // Shown anew, so that it lies above any open dialog.
  toasts.togglePopover?.(false);
  toasts.togglePopover?.(true);
  setTimeout(() => note.remove(), failed ? 12000 : 5000);
}

export function heading(title, subtitle, ...actions) {
  return h("header.top", h("div", h("h1", title), h("p.quiet", subtitle)), actions);
}

export function empty(title, advice) {
  return h(
    "div.empty",
    h("img", { src: "icon.svg", alt: "" }),
    h("h2", title),
    h("p.quiet", advice),
  );
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** As the clock read where it was said, whatever this machine's time zone. */
export function when(iso, parts = { day: "numeric", month: "short", year: "numeric" }) {
  return new Date(`${iso.slice(0, 16)}Z`).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
}

export const CLOCK = { hour: "2-digit", minute: "2-digit" };
export const DAY = { weekday: "short", day: "numeric", month: "short", year: "numeric" };

/** Text of which every second piece is marked. */
export const marked = (pieces) => pieces.map((piece, n) => (n % 2 ? h("mark", piece) : piece));

/** Without case or accents, for comparing. */
export const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** What was typed into the fields of the views, by their keys. It outlives a redrawing. */
export const typed = new Map();

export function keptInput(selector, key, label, ...parts) {
  const input = ({ target }) => typed.set(key, target.value);
  const named = { "data-key": key, "aria-label": label, placeholder: label, autocomplete: "off" };
  return h(selector, named, { value: typed.get(key), maxlength: 1000, input }, parts);
}
