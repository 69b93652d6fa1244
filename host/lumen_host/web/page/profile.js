import { ask } from "./api.js";
import { editText } from "./dialogs.js";
import { button, counted, empty, h, heading, svg, when, who } from "./dom.js";
import { editFact, openFact, togglePin } from "./fact.js";

const PIN = "M9 3h6l-1 6 4 4v2h-5v6l-1 1-1-1v-6H6v-2l4-4z";
const [TILES_AT_ONCE, SUBJECTS_AT_ONCE] = [48, 24];

// How much of each list is on show, so that a change does not lose the reader's place.
const opened = new Map();

/** Years of facts are too many to draw, or to read, at once. */
function inStretches(list, items, draw, stretch, label) {
  function extendTo(count) {
    list.append(...items.slice(list.childElementCount, count).map(draw));
    opened.set(label, count);
    more.hidden = count >= items.length;
  }
  const more = button(".wide", label, () => {
    const shown = list.childElementCount;
    extendTo(shown + stretch);
    list.children[shown].querySelector("button").focus();
  });
  extendTo(opened.get(label) ?? stretch);
  return [list, more];
}

/** The user first, then whom most is known about. Within each: pinned facts, then the newest. */
export function bySubject(facts) {
  const groups = new Map();
  for (const fact of facts.toReversed().sort((a, b) => b.pinned - a.pinned)) {
    if (!groups.has(fact.subject)) groups.set(fact.subject, []);
    groups.get(fact.subject).push(fact);
  }
  const weight = ([subject, known]) => (subject === "user" ? facts.length + 1 : known.length);
  return [...groups].sort((a, b) => weight(b) - weight(a));
}

function tile(fact) {
  const said = fact.how === "edited" ? "Written by hand" : `“${fact.quote}”`;
  const face = [
    h("span.eyebrow", fact.relation),
    h("strong", fact.value),
    h("span.said", said),
    h("time", when(fact.said_at)),
  ];
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PIN }));
  return h(
    fact.pinned ? "li.tile.pinned" : "li.tile",
    button(".face", face, () => openFact(fact.id), { "data-key": fact.id }),
    button(".icon.pin", icon, () => togglePin(fact), {
      "aria-label": `Pin ${fact.value}`,
      "aria-pressed": String(fact.pinned),
      "data-key": `pin ${fact.id}`,
      title: "Echo keeps pinned facts in mind",
    }),
  );
}

function editInstruction(instruction) {
  const advice = instruction ? "Empty it to remove it." : "For instance: Use metric units.";
  const save = (text) => ask("save_instruction", { id: instruction?.id, text });
  return editText("Standing instruction", instruction?.text ?? "", advice, save);
}

function section([subject, known]) {
  const label = `More about ${subject === "user" ? "you" : subject}`;
  const tiles = inStretches(h("ul.tiles"), known, tile, TILES_AT_ONCE, label);
  return h("section", h("h2.rule", who(subject)), tiles);
}

export async function profile(arrived) {
  if (arrived) opened.clear();
  const { facts, instructions, turns, conversations } = await ask("profile");
  const size = `${counted(facts.length, "fact")}, from ${counted(turns, "turn")} in ${counted(conversations, "conversation")}.`;
  const chip = (each) =>
    button(".chip", each.text, () => editInstruction(each), { "data-key": each.id });
  return [
    heading(
      "What I know",
      size,
      button(".primary", "Add a fact", () => editFact(), { "data-key": "add" }),
    ),
    !facts.length && empty("No facts yet", "Talk to Echo and sync, or add one by hand."),
    inStretches(h("div"), bySubject(facts), section, SUBJECTS_AT_ONCE, "More people and things"),
    h(
      "section",
      h("h2.rule", "Standing instructions"),
      h(
        "div.chips",
        instructions.map(chip),
        button(".chip.new", "Add an instruction", () => editInstruction(), {
          "data-key": "instruct",
        }),
      ),
    ),
  ];
}
