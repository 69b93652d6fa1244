import { ask, changed } from "./api.js";
import { button, fill, h, toast } from "./dom.js";

/** A modal that leaves the page when it closes, so that no forgotten word lingers in it. */
export function openDialog(classes, label, ...content) {
  const close = () => dialog.remove();
  const dismiss = ({ target }) => target === dialog && dialog.close();
  const body = h("div.body", content);
  const cross = button(".icon.close", "×", () => dialog.close(), { "aria-label": "Close" });
  const dialog = h(
    `dialog${classes}`,
    { "aria-label": label, close, mousedown: dismiss },
    body,
    cross,
  );
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, show: (...parts) => fill(body, parts) };
}

/** Resolves to `{result}` once `work` has succeeded, or to null if the person backs out. */
export function form(title, content, verb, work, classes = ".primary") {
  return new Promise((resolve) => {
    const problem = h("p.problem", { role: "alert" });
    const go = h(`button${classes}`, verb);
    async function submit(event) {
      event.preventDefault();
      go.disabled = true;
      try {
        resolve({ result: await work(Object.fromEntries(new FormData(event.target))) });
        dialog.close();
        changed();
      } catch (error) {
        fill(problem, error.message);
        go.disabled = false;
      }
    }
    const buttons = h(
      "div.buttons",
      button("", "Cancel", () => dialog.close()),
      go,
    );
    const fields = h("form", { submit }, h("h2", title), content, problem, buttons);
    const { dialog } = openDialog(".box", title, fields);
    dialog.addEventListener("close", () => resolve(null));
  });
}

export function input(label, name, value, attributes = {}) {
  const rules = { required: true, maxlength: 1000, autocomplete: "off" };
  return h("label", label, h("input", { name, value, ...rules }, attributes));
}

export function editText(title, text, advice, save) {
  const area = h("textarea", { name: "text", rows: 5, maxlength: 1000, "aria-label": title }, text);
  return form(title, [area, h("p.quiet", advice)], "Save", (fields) => save(fields.text));
}

function choices(advice, others) {
  const choice = ({ key, lines }) =>
    h(
      "li",
      h(
        "label.choice",
        h("input", { type: "checkbox", name: key }),
        h(
          "span",
          lines.map((line) => h("span", line)),
        ),
      ),
    );
  return others.length > 0 && [h("p.quiet", advice), h("ul.lines.others", others.map(choice))];
}

/** Shows all that would go before any of it does. True if it was erased. */
export async function forget(what) {
  const { digest, core, others, warning } = await ask("forget", what);
  if (!core.length && !others.length) return toast("Nothing in the memory mentions that.");
  const content = [
    core.length > 0 && [
      h("p.quiet", "This goes for good: here, and on Echo at the next sync."),
      h(
        "ul.lines.core",
        core.map((line) => h("li", line)),
      ),
    ],
    choices(
      "These also mention it. Each stays unless you tick it.",
      others.filter((other) => !other.lookalike),
    ),
    choices(
      "These only look like it. Each stays unless you tick it.",
      others.filter((other) => other.lookalike),
    ),
    warning && h("p.quiet", warning),
  ];
  const erase = (ticked) =>
    ask("forget", { ...what, confirmed: digest, picked: Object.keys(ticked) });
  const done = await form("Forget this?", content, "Forget for good", erase, ".danger");
  if (done) toast("Forgotten.");
  return Boolean(done);
}
