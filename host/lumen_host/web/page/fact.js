import { ask, change } from "./api.js";
import { openConversation } from "./conversation.js";
import { form, input, openDialog, suggesting, tick } from "./dialogs.js";
import { button, h, toast, when } from "./dom.js";
import { fullName } from "./finder.js";
import { forget } from "./forget.js";

const ORIGINS = { edited: "You wrote it by hand", imported: "Imported" };
const RELATIONS = [
  ..."name age birthday home origin job employer school status allergy medicine".split(" "),
  ..."health diet hobby like dislike routine pet vehicle plan".split(" "),
  ...["favourite food", "door code"],
];

export const relationOf = ({ attribute, relation }) =>
  ({ alias: "also known as", change: "since changed" })[attribute] ?? relation;

/** A fact without an `id` is new. Resolves to true once it is saved. */
export async function editFact(fact, person, people) {
  people ??= (await ask("people")).people;
  const fields = [
    suggesting("About", "about", fullName(person), people.map(fullName)),
    suggesting("What", "relation", fact.relation, RELATIONS, {
      placeholder: "home, allergy, favourite food…",
      autofocus: !fact.relation,
    }),
    input("Value", "value", fact.value, { autofocus: Boolean(fact.relation) }),
    !fact.relation && tick("This is a second home, job or the like: keep the first too", "beside"),
    h("p.quiet", "Where there can be only one, the old value becomes history."),
  ];
  function save(given) {
    const key = [person, ...people].find((each) => fullName(each) === given.about.trim())?.key;
    return ask("save_fact", { id: fact.id, key, ...given });
  }
  const title = fact.id ? "Edit the fact" : fact.relation ? "Rename" : "Add a fact";
  const done = await form(title, fields, "Save", save);
  for (const value of done?.result.replaced ?? []) toast(`“${value}” is history now.`);
  return Boolean(done);
}

/** The words that a version came from. */
export function source(version) {
  const follow = () => openConversation(version.conversation, version.turn);
  const origin = ORIGINS[version.how] ?? `${version.speaker ?? "You"} said it`;
  return [
    version.how !== "edited" &&
      h("blockquote", version.before, h("mark", version.quote), version.after),
    h(
      "p.byline",
      `${origin} on ${when(version.said_at)}`,
      version.conversation && button(".link", "Open the conversation", follow),
    ),
  ];
}

/** The words that a fact came from, and its history. */
export async function openFact(id) {
  const { versions, person, unsure } = await ask("fact", { id });
  const [fact, ...earlier] = versions;
  const action = (classes, label, work) =>
    button(classes, label, async () => (await work()) && drawer.close());
  const direct = (label, name, more) =>
    action("", label, () => change(name, { id: fact.id, ...more }).then(() => true));
  const past = (version) =>
    h("li", h("h4", `${relationOf(version)}: ${version.value}`), source(version));
  const alias = fact.attribute === "alias";
  const drawer = openDialog(
    ".drawer",
    fact.statement,
    h(
      "p.eyebrow",
      h("a", { href: `#people/${person.key}` }, person.name),
      ` · ${relationOf(fact)}`,
    ),
    h("h2", { tabindex: -1, autofocus: true }, alias ? fact.subject : fact.value),
    h(
      "div.buttons.start",
      fact.current && alias && direct("They are not the same", "end"),
      fact.current &&
        !alias && [
          action("", "Edit", () => editFact(fact, person)),
          direct(fact.pinned ? "Unpin" : "Pin", "pin", { pinned: !fact.pinned }),
          direct("No longer true", "end"),
        ],
      action(".wary", "Forget", () => forget({ id: fact.id })),
    ),
    unsure && [
      h("h3", "Echo is unsure of this"),
      h("div.buttons.start.tight", direct("Confirm", "confirm"), direct("Drop", "drop")),
    ],
    h("h3", "Where it comes from"),
    source(fact),
    earlier.length > 0 && [h("h3", "Before that"), h("ol.history", earlier.map(past))],
  );
}
