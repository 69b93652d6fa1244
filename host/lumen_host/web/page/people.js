import { ask, change } from "./api.js";
import { form, select } from "./dialogs.js";
import { button, counted, empty, fill, h, heading, keptInput, plain, svg } from "./dom.js";
import { toast, typed, when } from "./dom.js";
import { editFact, openFact, relationOf } from "./fact.js";
import { finder, fullName } from "./finder.js";
import { forget } from "./forget.js";
import { editText } from "./lists.js";
import { go } from "./places.js";

const PIN = "M9 3h6l-1 6 4 4v2h-5v6l-1 1-1-1v-6H6v-2l4-4z";
const FACTS_AT_ONCE = 50;
const GROUPS = Object.entries({
  Basics: "name alias age birthday home origin status job employer school kin pet",
  Health: "allergy health medicine dose diet",
  "Likes and habits": "favourite like dislike hobby routine trait",
  "Things and details": "vehicle thing contact code place amount detail",
  "Plans and events": "plan event date did change",
}).map(([title, attributes]) => [title, attributes.split(" ")]);
const ORDER = GROUPS.flatMap(([, attributes]) => attributes);

// How much of each group is on show, so that a change does not lose the reader's place.
const opened = new Map();
let last;

/** By attribute, and within one the newest first. */
export function inOrder(facts) {
  const place = ({ attribute }) => ORDER.indexOf(attribute) + 1 || ORDER.length + 1;
  return facts.toSorted((a, b) => place(a) - place(b) || b.said_at.localeCompare(a.said_at));
}

function row(fact) {
  const face = [
    h("span.eyebrow", relationOf(fact)),
    h(
      "span",
      h("strong", fact.attribute === "alias" ? fact.subject : fact.value),
      fact.unsure && h("span.flag", "unsure"),
      h("span.said", fact.how === "edited" ? "Written by hand" : `“${fact.quote}”`),
    ),
    h("time", when(fact.said_at)),
  ];
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PIN }));
  return h(
    fact.pinned ? "li.fact.pinned" : "li.fact",
    button(".line", face, () => openFact(fact.id), { "data-key": fact.thread }),
    button(".icon.pin", icon, () => change("pin", { id: fact.id, pinned: !fact.pinned }), {
      "aria-label": `Pin ${fact.value}`,
      "aria-pressed": String(fact.pinned),
      "data-key": `pin ${fact.thread}`,
      title: "Echo keeps pinned facts in mind",
    }),
  );
}

/** Years of facts are too many to draw, or to read, at once. */
function group(title, facts) {
  const list = h("ul.sheet");
  function extendTo(count) {
    list.append(...facts.slice(list.childElementCount, count).map(row));
    opened.set(title, count);
    more.hidden = count >= facts.length;
  }
  const more = button(".wide", "Show more", () => {
    const shown = list.childElementCount;
    extendTo(shown + FACTS_AT_ONCE);
    list.children[shown].querySelector("button").focus();
  });
  extendTo(opened.get(title) ?? FACTS_AT_ONCE);
  return h("section", h("h2.rule", title), list, more);
}

function filtered(facts) {
  const groups = h("div");
  const titleOf = (fact) => GROUPS.find(([, all]) => all.includes(fact.attribute))?.[0] ?? "Other";
  function narrow() {
    const wanted = plain(typed.get("filter")?.trim() ?? "");
    const holds = (fact) => plain(`${fact.relation} ${fact.value} ${fact.quote}`).includes(wanted);
    const left = inOrder(facts.filter(holds));
    const titles = [...new Set(left.map(titleOf))];
    const draw = (title) =>
      group(
        title,
        left.filter((fact) => titleOf(fact) === title),
      );
    fill(groups, titles.map(draw), !left.length && h("p.quiet.none", "No fact here holds that."));
  }
  const field = keptInput("input", "filter", "Filter the facts", { type: "search", input: narrow });
  narrow();
  return [field, groups];
}

async function merge(person, others) {
  const choices = [["", "Choose…"], ...others.map((each) => [each.key, fullName(each)])];
  const content = [
    select(`${person.name} is the same as`, "key", choices, { required: true }),
    h("p.quiet", "Echo will go by the name that you choose here, and know both. It can be undone."),
  ];
  const work = ({ key }) => ask("merge", { key, other: person.key });
  const done = await form("Merge two that are one", content, "Merge", work);
  if (done) toast("Merged.");
}

function tools(person, people) {
  const others = people.filter((each) => each !== person && each.key !== "you");
  const link = (classes, label, work) => button(classes, label, work, { "data-key": label });
  const erase = async () => (await forget({ key: person.key })) && go("#people");
  return h(
    "div.tools",
    h("a.link", { href: `#graph/${person.key}` }, "See as a graph"),
    person.key !== "you" && [
      link(".link", "Rename", () => editFact({ relation: "name" }, person, people)),
      others.length > 0 && link(".link", "Merge with…", () => merge(person, others)),
      link(".link.wary", "Forget them", erase),
    ],
  );
}

function standingInstructions(instructions) {
  const chip = (classes, label, each) =>
    button(classes, label, () => editText({ kind: "instruction", ...each }), {
      "data-key": each?.id ?? "instruct",
    });
  return h(
    "section",
    h("h2.rule", "Standing instructions"),
    h(
      "div.chips",
      instructions.map((each) => chip(".chip", each.text, each)),
      chip(".chip.new", "Add an instruction"),
    ),
  );
}

export async function people(wanted, fresh) {
  if (fresh) opened.clear();
  if (fresh || wanted !== last) typed.delete("filter");
  last = wanted;
  const { people, key, facts, instructions } = await ask("people", { key: wanted });
  const person = people.find((each) => each.key === key);
  const about = [person.tie && `Your ${person.tie}`, counted(facts.length, "fact")];
  const add = button(".primary", "Add a fact", () => editFact({}, person, people), {
    "data-key": "add",
  });
  return h(
    "div.indexed",
    finder("people", people, key, fresh),
    h(
      "div.person",
      heading(person.name, about.filter(Boolean).join(" · "), add),
      tools(person, people),
      facts.length ? filtered(facts) : empty("No facts yet", "Talk to Echo and sync, or add one."),
      key === "you" && standingInstructions(instructions),
    ),
  );
}
