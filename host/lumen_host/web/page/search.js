import { ask } from "./api.js";
import { openConversation } from "./conversation.js";
import { forget } from "./dialogs.js";
import { button, empty, fill, h, heading, reporting, when } from "./dom.js";
import { openFact } from "./fact.js";

// Kept here and not in the address, so that the browser's history holds none of it.
let query = "";

function highlighted(text) {
  const words = query.match(/\p{Script=Han}{1,2}|[\p{Script=Latin}\p{N}]{3,}/gu);
  if (!words) return text;
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "iu"));
  return pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece));
}

function opener({ kind, ref, conversation }) {
  if (kind === "fact") return () => openFact(ref);
  if (kind === "turn") return () => openConversation(conversation, ref);
  return (
    ref.startsWith("conversation:") && (() => openConversation(ref.slice("conversation:".length)))
  );
}

function result(hit) {
  const speaker = hit.speaker ?? (hit.role === "user" ? "You" : "Echo");
  const label = { turn: `${speaker} said`, document: hit.source_id }[hit.kind] ?? hit.kind;
  const face = [
    h("span.eyebrow", `${label} · ${when(hit.at)}`),
    h("span.passage", highlighted(hit.passage)),
  ];
  const open = opener(hit);
  return h(
    "li.tile",
    open ? button(".face", face, open, { "data-key": hit.ref }) : h("div.face", face),
  );
}

export async function search() {
  const results = h("div", { "aria-live": "polite" });
  let timer;

  async function find() {
    const asked = query;
    if (!asked.trim()) return fill(results);
    const { hits, indexing } = await ask("search", { query: asked });
    if (asked !== query) return;
    const erase = () => forget({ text: asked });
    fill(
      results,
      indexing && h("p.quiet", "Still reading what is new…"),
      hits.length ? h("ul.results", hits.map(result)) : empty("Nothing found", "Try other words."),
      hits.length > 0 && button(".wary", `Forget every mention of “${asked.trim()}”`, erase),
    );
    if (indexing) later();
  }

  function later() {
    clearTimeout(timer);
    timer = setTimeout(
      reporting(() => results.isConnected && find()),
      200,
    );
  }

  function typed(event) {
    if (event.isComposing) return; // pinyin that is not hanzi yet
    query = event.target.value;
    later();
  }

  const box = {
    type: "search",
    value: query,
    maxlength: 1000,
    autocomplete: "off",
    "data-key": "query",
  };
  const label = {
    "aria-label": "Search the memory",
    placeholder: "A name, a place, “last spring”, 自行车…",
  };
  await find();
  return [
    heading("Search", "Conversations, facts, cards and documents."),
    h("input.search", box, label, { input: typed, compositionend: typed }),
    results,
  ];
}
