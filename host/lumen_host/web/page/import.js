import { ask, upload } from "./api.js";
import { form } from "./dialogs.js";
import { button, h, heading, reporting, toast, when } from "./dom.js";

const offer = reporting(async (file) => {
  toast(`Reading ${file.name}…`);
  const { summary, adds, samples, problems, failure } = await upload(file, true);
  const troubles = failure ? [failure, ...problems] : problems;
  if (!adds) return toast([summary, ...troubles.slice(0, 3)].join("\n"), troubles.length > 0);
  const content = [
    h("p", summary),
    samples.length > 0 &&
      h(
        "ul.lines",
        samples.map((sample) => h("li", sample)),
      ),
    troubles.length > 0 &&
      h(
        "ul.lines.problem",
        troubles.map((trouble) => h("li", trouble)),
      ),
  ];
  const done = await form("Import this?", content, "Import", () => upload(file, false));
  if (done)
    toast(
      [done.result.summary, done.result.failure ?? ""].join("\n").trim(),
      Boolean(done.result.failure),
    );
});

/** Each gets a preview, and is imported only when the person agrees. */
export async function offerFiles(files) {
  for (const file of files) await offer(file);
}

async function undo({ id, name, holds }) {
  const content = h(
    "p",
    `This removes ${holds} that came from ${name}, and what was learned from them.`,
  );
  const done = await form(
    "Undo this import?",
    content,
    "Remove",
    () => ask("undo_import", { id }),
    { classes: ".danger" },
  );
  if (done) toast(`Removed ${done.result.removed}.`);
}

function pastImport(past) {
  const details = [past.holds, past.at && when(past.at)].filter(Boolean).join(" · ");
  const action = button("", "Undo", () => undo(past), { "aria-label": `Undo ${past.name}` });
  return h("li.tile.row", h("div", h("strong", past.name), h("p.quiet", details)), action);
}

export async function imports() {
  const past = (await ask("imports")).imports;
  async function change({ target }) {
    await offerFiles([...target.files]);
    target.value = "";
  }
  return [
    heading(
      "Bring your history",
      "You see what would be added before it is, and can undo it afterwards.",
    ),
    h(
      "label.drop",
      h("input", { type: "file", multiple: true, change, "data-key": "file" }),
      h("strong", "Drop a file here, or choose one"),
      h("span.quiet", "ChatGPT and Claude exports, transcripts, notes, facts as CSV, calendars"),
    ),
    past.length > 0 &&
      h("section", h("h2.rule", "Imported so far"), h("ul.results", past.map(pastImport))),
  ];
}
