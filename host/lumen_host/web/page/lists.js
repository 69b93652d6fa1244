import { ask, change } from "./api.js";
import { form, input, textarea } from "./dialogs.js";
import { button, h, heading, keptInput, toast, typed } from "./dom.js";

const TITLES = { list_item: "List item", note: "Note", instruction: "Standing instruction" };
const LONGEST_NOTE = 100_000;

/** A list item, a note or an instruction. One without an `id` is new. */
export function editText({ id, kind, text = "", list }) {
  const fields = {
    list_item: () => [
      input("List", "list", list, { placeholder: "shopping", autofocus: !list }),
      input("Item", "text", text, { autofocus: Boolean(list) }),
    ],
    note: () => textarea("Note", text, LONGEST_NOTE),
    instruction: () => [textarea(TITLES[kind], text), h("p.quiet", "Such as: Use metric units.")],
  }[kind]();
  const save = (given) => ask("save_text", { id, kind, ...given });
  const other = id && ["Delete", () => save({ text: "" })];
  return form(TITLES[kind], fields, "Save", save, { other });
}

function item(each) {
  async function remove() {
    await change("save_text", { ...each, text: "" });
    toast(`Took “${each.text}” off the list.`);
  }
  return h(
    "li",
    button(".line.short", each.text, () => editText(each), { "data-key": each.id }),
    button(".icon", "×", remove, {
      "aria-label": `Remove ${each.text}`,
      "data-key": `x ${each.id}`,
    }),
  );
}

function list(name, items) {
  const field = keptInput("input", `add to ${name}`, `Add to ${name}`);
  async function submit(event) {
    event.preventDefault();
    const text = field.value;
    typed.set(field.dataset.key, (field.value = ""));
    await change("save_text", { kind: "list_item", list: name, text }).catch((error) => {
      typed.set(field.dataset.key, (field.value = text));
      throw error;
    });
  }
  const rows = h("ul.sheet", items.map(item), h("li", h("form", { submit }, field)));
  return h("section", h("h3", name), rows);
}

export async function lists() {
  const { items, notes } = await ask("lists");
  const names = [...new Set(items.map((each) => each.list))].sort();
  const add = (label, kind) => button("", label, () => editText({ kind }), { "data-key": label });
  const note = (each) =>
    h(
      "li.tile",
      button(".face.note", each.text, () => editText(each), { "data-key": each.id }),
    );
  const lists = names.map((name) =>
    list(
      name,
      items.filter((each) => each.list === name),
    ),
  );
  return [
    heading("Lists and notes", "Choose an item or a note to change it."),
    h("div.rule", h("h2", "Lists"), add("Start a list", "list_item")),
    names.length ? h("div.tiles", lists) : h("p.quiet", "There is no list yet."),
    h("div.rule", h("h2", "Notes"), add("Add a note", "note")),
    notes.length ? h("ul.tiles", notes.map(note)) : h("p.quiet", "There is no note yet."),
  ];
}
