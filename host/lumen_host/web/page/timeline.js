import { ask } from "./api.js";
import { openConversation } from "./conversation.js";
import { editText } from "./dialogs.js";
import { CLOCK, button, counted, empty, h, heading, when } from "./dom.js";

// How many conversations are on show, so that a change does not lose the reader's place.
let wanted = 0;

function rewording(card) {
  const save = (text) => ask("save_card", { id: card.id, text });
  const advice = "Your wording stays, whatever is said later. Empty it to hide the card.";
  const edit = () => editText("Reword the card", card.text, advice, save);
  return button(".link", card.edited ? "Edited by you" : "Reword", edit, { "data-key": card.id });
}

const lines = (text) => text.split("\n").map((line) => h("p", line));

function monthHeading(at, card) {
  return [
    h("h2.rule", when(at, { month: "long", year: "numeric" })),
    card?.text &&
      h("div.month", h("span.eyebrow", "The month in brief"), lines(card.text), rewording(card)),
  ];
}

function stop({ id, at, turns, opening, card }) {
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
      lines(card?.text || opening),
      h(
        "div.byline",
        `${when(at, CLOCK)} · ${counted(turns, "turn")}`,
        button(".link", "Read", () => openConversation(id), { "data-key": `read ${id}` }),
        card && rewording(card),
      ),
    ),
  );
}

export async function timeline(arrived) {
  const list = h("div");
  const seen = new Set();
  let shown = 0;

  async function extend() {
    const { conversations, months, more } = await ask("timeline", { start: shown });
    for (const conversation of conversations) {
      const month = conversation.at.slice(0, 7);
      if (!seen.has(month)) list.append(h("div", monthHeading(conversation.at, months[month])));
      seen.add(month);
      list.append(stop(conversation));
    }
    shown += conversations.length;
    wanted = Math.max(wanted, shown);
    older.hidden = !more;
  }

  const older = button(".wide", "Show older", extend);
  if (arrived) wanted = 0;
  do await extend();
  while (shown < wanted && !older.hidden);
  return [
    heading("What we talked about", "Each card is made of your own sentences."),
    shown
      ? [list, older]
      : empty("No conversations yet", "Sync with Echo, or import your history."),
  ];
}
