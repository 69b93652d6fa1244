import { ask, changed } from "./api.js";
import { openConversation } from "./conversation.js";
import { forget, form, input, openDialog } from "./dialogs.js";
import { button, h, when, who } from "./dom.js";

const ORIGINS = { edited: "You wrote it by hand", imported: "Imported" };

export function editFact(fact) {
  const fields = [
    input("About", "subject", who(fact?.subject ?? "user")),
    input("Relation", "relation", fact?.relation, { placeholder: "lives in", autofocus: !fact }),
    input("Value", "value", fact?.value, { placeholder: "Ely", autofocus: Boolean(fact) }),
    fact && h("p.quiet", "The old version stays in its history."),
  ];
  return form(fact ? "Edit the fact" : "Add a fact", fields, "Save", ({ subject, ...rest }) => {
    const oneself = /^(you|me|i|user|我|你)$/i.test(subject.trim());
    return ask("save_fact", { id: fact?.id, subject: oneself ? "user" : subject, ...rest });
  });
}

export async function togglePin(fact) {
  await ask("pin", { id: fact.id, pinned: !fact.pinned });
  changed();
}

function source(version, close) {
  function follow() {
    close();
    return openConversation(version.conversation, version.turn);
  }
  return [
    h("blockquote", version.before, h("mark", version.quote), version.after),
    h(
      "p.byline",
      `${ORIGINS[version.how] ?? `${version.speaker ?? "You"} said it`} on ${when(version.said_at)}`,
      version.conversation && button(".link", "Open the conversation", follow),
    ),
  ];
}

/** The words that a fact came from, and its history. */
export async function openFact(id) {
  const [fact, ...earlier] = (await ask("fact", { id })).versions;
  const close = () => dialog.close();
  const then = (work) => async () => {
    close();
    await work();
  };
  const past = (version) =>
    h("li", h("h4", `${version.relation}: ${version.value}`), source(version, close));
  const { dialog } = openDialog(
    ".drawer",
    fact.statement,
    h("p.eyebrow", `${who(fact.subject)} · ${fact.relation}`),
    h("h2", { tabindex: -1, autofocus: true }, fact.value),
    h(
      "div.buttons.start",
      button(
        "",
        "Edit",
        then(() => editFact(fact)),
      ),
      button(
        "",
        fact.pinned ? "Unpin" : "Pin",
        then(() => togglePin(fact)),
      ),
      button(
        ".wary",
        "Forget",
        then(() => forget({ id: fact.id })),
      ),
    ),
    h("h3", "Where it comes from"),
    source(fact, close),
    earlier.length > 0 && [h("h3", "Before that"), h("ol.history", earlier.map(past))],
  );
}
