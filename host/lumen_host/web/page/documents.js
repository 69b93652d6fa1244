import { ask } from "./api.js";
import { openDialog } from "./dialogs.js";
import { button, counted, empty, h, heading, marked, when } from "./dom.js";
import { forget } from "./forget.js";

/** The whole text, scrolled to the first of the phrases in `find` that it holds. */
export async function openDocument(id, find = []) {
  const { name, title, at, pieces } = await ask("document", { id, find });
  const text = h("div.document", marked(pieces));
  const erase = async () => (await forget({ text: name })) && drawer.close();
  const drawer = openDialog(
    ".drawer.broad",
    title,
    h("p.eyebrow", `${name} · ${when(at)}`),
    h("h2", { tabindex: -1, autofocus: true }, title),
    text,
    h("div.buttons.start", button(".wary", "Forget this document", erase)),
  );
  text.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function entry({ id, name, title, at, start }) {
  const face = [
    h("span.eyebrow", `${name} · ${when(at)}`),
    h("strong", title),
    h("span.said", start),
  ];
  return h(
    "li.tile",
    button(".face", face, () => openDocument(id), { "data-key": id }),
  );
}

export async function documents() {
  const found = (await ask("documents")).documents;
  return [
    heading("Documents", `${counted(found.length, "file")} that Echo can answer from.`),
    found.length
      ? h("ul.results", found.map(entry))
      : empty("No documents yet", "Drop a Markdown, text or PDF file anywhere on this page."),
  ];
}
