import { ask } from "./api.js";
import { openConversation } from "./conversation.js";
import { openDocument } from "./documents.js";
import { button, empty, fill, h, heading, keptInput, marked, reporting } from "./dom.js";
import { typed, when } from "./dom.js";
import { openFact } from "./fact.js";
import { forget } from "./forget.js";
import { editText } from "./lists.js";
import { go } from "./places.js";
import { editEvent, editReminder } from "./plans.js";

// It is not in the address, so that the browser's history holds none of it.
const query = () => typed.get("query") ?? "";

function open({ kind, ref, at, conversation, record, text }) {
  if (record) return editText(record);
  if (kind === "person" || kind === "pet") return go(`#people/${ref}`);
  if (kind === "fact") return openFact(ref);
  if (kind === "reminder") return ask("reminder", { id: ref }).then(editReminder);
  if (kind === "event") return ask("event", { id: ref }).then(editEvent);
  if (kind === "document") {
    const passage = text.replaceAll("…", "").trim();
    return openDocument(ref, [query(), passage, passage.split("\n").at(-1)]);
  }
  return conversation ? openConversation(conversation, ref) : go(`#timeline/${at.slice(0, 7)}`);
}

function result(hit) {
  const labels = { turn: `${hit.source} said`, document: hit.source, chat_title: "conversation" };
  const label = labels[hit.kind] ?? hit.kind.replace("_", " ");
  const about = [label, hit.record?.list, hit.title, hit.at && when(hit.at)].filter(Boolean);
  const face = [h("span.eyebrow", about.join(" · ")), h("span.passage", marked(hit.pieces))];
  return h(
    "li.tile",
    button(".face", face, () => open(hit), { "data-key": hit.ref }),
  );
}

const group = (classes, title, hits) =>
  hits.length > 0 && [h("h2.rule", title), h(`ul.results${classes}`, hits.map(result))];

export async function search() {
  const results = h("div", { "aria-live": "polite" });
  let timer;

  async function find() {
    const asked = query();
    if (!asked.trim()) return fill(results);
    const { exact, related, indexing } = await ask("search", { query: asked });
    if (asked !== query()) return later();
    const erase = () => forget({ text: asked });
    fill(
      results,
      indexing && h("p.quiet.none", "Still reading what is new…"),
      group(".exact", "Exact matches", exact),
      group(".related", "Related", related),
      exact.length + related.length
        ? button(".wary", `Forget every mention of “${asked.trim()}”`, erase)
        : empty("Nothing found", "Try other words."),
    );
    if (indexing) later();
  }

  function later(event) {
    if (event?.isComposing) return; // pinyin that is not hanzi yet
    clearTimeout(timer);
    timer = setTimeout(
      reporting(() => results.isConnected && find()),
      200,
    );
  }

  await find();
  return [
    heading("Search", "People, facts, plans, lists, notes, documents and conversations."),
    keptInput("input.search", "query", "Search the memory", {
      type: "search",
      placeholder: "A name, a place, “last spring”, 自行车…",
      input: later,
      compositionend: later,
    }),
    results,
  ];
}
