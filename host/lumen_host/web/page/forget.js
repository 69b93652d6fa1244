import { ask } from "./api.js";
import { form, tick } from "./dialogs.js";
import { button, h, toast } from "./dom.js";

function choices(advice, others) {
  if (!others.length) return null;
  const choice = ({ key, lines }) =>
    h(
      "li",
      tick(
        lines.map((line) => h("span", line)),
        key,
      ),
    );
  const list = h("ul.lines.others", others.map(choice));
  const all = () => list.querySelectorAll("input").forEach((box) => (box.checked = true));
  return [h("p.quiet", advice, " ", others.length > 1 && button(".link", "Tick all", all)), list];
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
  const done = await form("Forget this?", content, "Forget for good", erase, {
    classes: ".danger",
  });
  if (done) toast("Forgotten.");
  return Boolean(done);
}
