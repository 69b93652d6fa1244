import { ask } from "./api.js";
import { openConversation } from "./conversation.js";
import { form, textarea } from "./dialogs.js";
import { CLOCK, button, counted, empty, h, heading, when } from "./dom.js";
import { go } from "./places.js";

// How many conversations are on show, so that a change does not lose the reader's place.
let wanted = 0;

function rewording(card) {
  const save = ({ text }) => ask("save_card", { id: card.id, text });
  const advice = "Your wording stays, whatever is said later. Empty it to hide the card.";
  const content = () => [textarea("The card", card.text), h("p.quiet", advice)];
  const edit = () => form("Reword the card", content(), "Save", save);
  return button(".link", card.edited ? "Edited by you" : "Reword", edit, { "data-key": card.id });
}

const lines = (text) => text.split("\n").map((line) => h("p", line));

const monthName = (month) => when(`${month}-01T00:00`, { month: "long", year: "numeric" });

function monthHeading(month, card) {
  return [
    h("h2.rule", monthName(month)),
    card?.text &&
      h("div.month", h("span.eyebrow", "The month in brief"), lines(card.text), rewording(card)),
  ];
}

function stop({ id, at, turns, opening, card, title, assistant, imported }) {
  return h(
    "article.stop",
    h(
      "time",
      { datetime: at },
      h("strong", when(at, { day: "numeric" })),
      when(at, { weekday: "short" }),
    ),
    h(
      "div.card",
      title && h("h3", title),
      lines(card?.text || opening),
      h(
        "div.byline",
        `${when(at, CLOCK)} · ${counted(turns, "turn")}${imported ? ` · with ${assistant}` : ""}`,
        button(".link", "Read", () => openConversation(id), { "data-key": `read ${id}` }),
        card && rewording(card),
      ),
    ),
  );
}

function monthPicker(months, chosen) {
  const option = ([month, count]) =>
    h("option", { value: month, selected: month === chosen }, `${monthName(month)} (${count})`);
  const change = ({ target }) => go(target.value ? `#timeline/${target.value}` : "#timeline");
  const named = { "aria-label": "Jump to a month", "data-key": "month" };
  return h(
    "select",
    named,
    { change },
    h("option", { value: "" }, "Jump to a month"),
    months.map(option),
  );
}

export async function timeline(month, fresh) {
  const list = h("div");
  const seen = new Set();
  let [shown, picker] = [0, null];

  async function extend() {
    const { conversations, cards, months, more } = await ask("timeline", { month, skip: shown });
    picker ??= months.length > 0 && monthPicker(months, month);
    for (const conversation of conversations) {
      const its = conversation.at.slice(0, 7);
      if (!seen.has(its)) list.append(h("div", monthHeading(its, cards[its])));
      seen.add(its);
      list.append(stop(conversation));
    }
    shown += conversations.length;
    wanted = Math.max(wanted, shown);
    older.hidden = !more;
  }

  const older = button(".wide", "Show older", extend);
  if (fresh) wanted = 0;
  do await extend();
  while (shown < wanted && !older.hidden);
  return [
    heading("What we talked about", "Each card is made of your own sentences.", picker),
    month && h("a.link", { href: "#timeline" }, "Back to the latest"),
    shown
      ? [list, older]
      : empty("No conversations yet", "Sync with Echo, or import your history."),
  ];
}
