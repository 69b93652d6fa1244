import { changed } from "./api.js";
import { button, fill, h } from "./dom.js";
import { closed, opened } from "./places.js";

/** A modal that leaves the page when it closes, so that no forgotten word lingers in it. */
export function openDialog(classes, label, ...content) {
  const opener = document.activeElement.dataset.key;
  const body = h("div.body", content);
  const self = {
    show: (...parts) => fill(body, parts),
    holdsTyping: () => false,
    leave: () => self.close(),
    closing: () => {},
    close() {
      if (!dialog.isConnected) return;
      dialog.close();
      dialog.remove();
      closed(self);
      // The view may have been drawn anew meanwhile.
      const again = opener && document.querySelector(`[data-key="${CSS.escape(opener)}"]`);
      if (again) again.focus({ preventScroll: true });
      self.closing();
    },
  };
  const events = {
    close: self.close,
    cancel: (event) => (event.preventDefault(), self.leave()),
    mousedown(event) {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      if (event.target !== dialog) return;
      if (event.x >= left && event.x <= right && event.y >= top && event.y <= bottom) return;
      event.preventDefault(); // the focus stays where it is
      if (!self.holdsTyping()) self.close();
    },
  };
  const cross = button(".icon.close", "×", () => self.leave(), { "aria-label": "Close" });
  const dialog = h(`dialog${classes}`, { "aria-label": label }, events, body, cross);
  document.body.append(dialog);
  dialog.showModal();
  opened(self);
  return self;
}

/**
 * Resolves to `{result}` once `work` has succeeded, or to null if the person backs out.
 * `work` is given the fields. `other` is a second way out, as `[label, work]`.
 */
export function form(title, content, verb, work, { classes = ".primary", other } = {}) {
  return new Promise((resolve) => {
    const problem = h("p.problem", { role: "alert" });
    const go = h(`button${classes}`, verb);
    const entries = () => [...new FormData(fields)];
    async function finish(chosen) {
      go.disabled = true;
      try {
        resolve({ result: await chosen(Object.fromEntries(entries())) });
        dialog.close();
        changed();
      } catch (error) {
        fill(problem, error.message);
        go.disabled = false;
      }
    }
    const buttons = h(
      "div.buttons",
      other && button(".wary.apart", other[0], () => finish(other[1])),
      button("", "Cancel", () => dialog.close()),
      go,
    );
    const submit = (event) => (event.preventDefault(), finish(work));
    const fields = h("form", { submit }, h("h2", title), content, problem, buttons);
    const dialog = openDialog(".box", title, fields);
    fields.querySelector("input[autofocus]")?.select();
    const untouched = JSON.stringify(entries());
    let warnedAt = null;
    dialog.holdsTyping = () => JSON.stringify(entries()) !== untouched;
    dialog.closing = () => resolve(null);
    dialog.leave = () => {
      if (!dialog.holdsTyping() || warnedAt === JSON.stringify(entries())) return dialog.close();
      warnedAt = JSON.stringify(entries());
      fill(problem, "This is not saved yet. Leave again, or cancel, to discard it.");
    };
  });
}

export function input(label, name, value, attributes = {}) {
  const rules = { required: true, maxlength: 1000, autocomplete: "off" };
  return h("label", label, h("input", { name, value, ...rules, ...attributes }));
}

/** An input that suggests the `choices`, and takes other text too. */
export function suggesting(label, name, value, choices, attributes = {}) {
  const options = choices.map((choice) => h("option", { value: choice }));
  const id = `${name}-choices`;
  return [input(label, name, value, { list: id, ...attributes }), h("datalist", { id }, options)];
}

/** `choices` are `[value, text]`, and the first is chosen. */
export function select(label, name, choices, attributes = {}) {
  const options = choices.map(([value, text]) => h("option", { value }, text));
  return h("label", label, h("select", { name }, attributes, options));
}

export function tick(label, name, attributes = {}) {
  return h("label.choice", h("input", { type: "checkbox", name }, attributes), h("span", label));
}

export const textarea = (label, text, maxlength = 1000) =>
  h("textarea", { name: "text", rows: 6, maxlength, "aria-label": label }, text);
