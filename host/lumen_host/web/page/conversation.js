import { ask } from "./api.js";
import { forget, openDialog } from "./dialogs.js";
import { CLOCK, button, h, when } from "./dom.js";

export async function openConversation(id, focus) {
  const { dialog, show } = openDialog(".drawer", "Conversation");

  async function load(place) {
    const { turns, earlier, later } = await ask("conversation", { id, ...place });
    if (!turns.length) return dialog.close();
    const step = (label, start) => start !== null && button(".wide", label, () => load({ start }));
    const erase = (turn) => async () => (await forget({ turn: turn.id })) && load(place);
    const bubble = (turn) =>
      h(
        turn.role === "user" ? "li.mine" : "li",
        turn.id === focus && { "aria-current": true },
        h("p", turn.text),
        h(
          "div.byline",
          `${turn.speaker ?? (turn.role === "user" ? "You" : "Echo")} · ${when(turn.at, CLOCK)}`,
          button(".link", "Forget", erase(turn)),
        ),
      );
    const title = h("h2", { tabindex: -1 }, when(turns[0].at, { dateStyle: "full" }));
    const talk = h("ol.talk", turns.map(bubble));
    show(
      h("p.eyebrow", "Conversation"),
      title,
      step("Earlier", earlier),
      talk,
      step("Later", later),
    );
    title.focus();
    talk.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  }

  await load({ focus });
}
