import { ask, change } from "./api.js";
import { button, counted, empty, h, heading } from "./dom.js";
import { editFact, source } from "./fact.js";
import { fullName } from "./finder.js";

function question(fact) {
  const [before] = fact.replaced;
  const ending = fact.attribute === "change" && before;
  const answer = (classes, label, work) =>
    button(classes, label, work, { "data-key": `${label} ${fact.id}` });
  return h(
    "li.tile.question",
    h("span.eyebrow", `${fullName(fact.person)} · ${(ending || fact).relation}`),
    h("h2", ending ? `No longer “${before.value}”?` : fact.value),
    before && h("p.quiet", `Drop it, and “${before.value}” stands again.`),
    source(fact),
    h(
      "div.buttons.start.tight",
      answer(".primary", "Confirm", () => change("confirm", { id: fact.id })),
      answer("", "Drop", () => change("drop", { id: fact.id })),
      !ending && answer("", "Edit", () => editFact(fact, fact.person)),
    ),
  );
}

export async function review() {
  const { facts, count } = await ask("review");
  const advice = `${counted(count, "fact")} that Echo may have misread. It goes by them until you drop them.`;
  return [
    heading("Did I get this right?", count ? advice : ""),
    count
      ? h("ul.results", facts.map(question))
      : empty("Nothing to review", "Facts that Echo is unsure of will be listed here."),
  ];
}
