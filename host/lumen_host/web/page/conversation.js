import { ask } from "./api.js";
import { openDialog } from "./dialogs.js";
import { CLOCK, button, h, when } from "./dom.js";
import { forget } from "./forget.js";

export async function openConversation(id, focus) {
  const { close, show } = openDialog(".drawer", "Conversation");

  async function load(place, stay = false) {
    const { title, turns, earlier, later } = await ask("conversation", { id, ...place });
    if (!turns.length) return close();
    const step = (label, start) => start !== null && button(".wide", label, () => load({ start }));
    const erase = (turn) => async () => (await forget({ turn: turn.id })) && load(place, true);
    const bubble = (turn) =>
      h(
        turn.role === "user" ? "li.mine" : "li",
        turn.id === focus && { "aria-current": true },
        h("p", turn.text),
        h(
          "div.byline",
          `${turn.speaker} · ${when(turn.at, CLOCK)}`,
          button(".link", "Forget", erase(turn)),
        ),
      );
    const day = when(turns[0].at, { dateStyle: "full" });
    const head = h("h2", { tabindex: -1 }, title || day);
    const talk = h("ol.talk", turns.map(bubble));
    show(
      h("p.eyebrow", title ? day : "Conversation"),
      head,
      step("Earlier", earlier),
      talk,
      step("Later", later),
    );
    head.focus({ preventScroll: stay });
    if (!stay) talk.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  }

  await load({ focus });
}
