// The corner that says how this copy stands with each device.

import { ask, change, changed } from "./api.js";
import { openDialog } from "./dialogs.js";
import { CLOCK, button, counted, fill, h, toast, when } from "./dom.js";

const REFRESH_MS = 10_000; // `lumen-host sync --watch` may be at work
const devices = h("div");
const conflictsButton = button(".link", "", openConflicts);
const syncButton = button(".wide", "Sync now", async (self) => {
  self.textContent = "Syncing…";
  try {
    const { lines } = await ask("sync");
    if (lines.length) toast(lines.join("\n"));
  } finally {
    self.textContent = "Sync now";
    changed();
  }
});
conflictsButton.hidden = syncButton.hidden = true;
document.querySelector("#sync").append(h("div", devices, conflictsButton), syncButton);

async function openConflicts() {
  const { show, close } = openDialog(".drawer", "Conflicts");
  function conflict({ id, thing, now, lost }) {
    const side = (label, text, verb, restore) =>
      h(
        "li",
        h("div", h("span.eyebrow", label), h("p", text ?? "Removed")),
        button("", verb, () => change("settle", { id, restore }).then(load)),
      );
    return [
      h("h3", `Two copies changed ${thing}`),
      h(
        "ul.sheet.sides",
        side("It is now", now, "Keep this", false),
        side("The other copy had", lost, "Use this", true),
      ),
    ];
  }
  async function load() {
    const { conflicts } = await ask("conflicts");
    if (!conflicts.length) return close();
    const title = h("h2", { tabindex: -1 }, "Which is right?");
    show(h("p.eyebrow", "Sync"), title, conflicts.map(conflict));
    title.focus();
  }
  await load();
}

const withCommands = (text) => text.split("`").map((part, n) => (n % 2 ? h("code", part) : part));

function device({ name, synced_at: at, waiting, failure }) {
  const synced = at && `Synced ${when(at, { day: "numeric", month: "short", ...CLOCK })}`;
  return [
    h(failure ? "strong.failed" : at && !waiting ? "strong.lit" : "strong", name),
    h("p", synced ?? "Not synced yet"),
    waiting && h("p.waiting", `Waiting to be sent: ${waiting}`),
    failure && h("p.failure", h("b", "The last sync failed. "), withCommands(failure)),
  ];
}

export async function drawStatus() {
  const status = await ask("status");
  fill(document.querySelector("#name"), status.name);
  fill(document.querySelector("#unsure"), String(status.unsure || ""));
  document.title = `${status.name}’s memory`;
  syncButton.hidden = !status.devices.length;
  conflictsButton.hidden = !status.conflicts;
  conflictsButton.textContent = `${counted(status.conflicts, "conflict")} to settle`;
  const unpaired = [
    h("strong", "Not paired"),
    h("p", "In a terminal, run ", h("code", "lumen-host pair")),
  ];
  fill(devices, status.devices.length ? status.devices.map(device) : unpaired);
}

setInterval(() => {
  if (!document.hidden) drawStatus().catch((error) => fill(devices, h("p.failure", error.message)));
}, REFRESH_MS);
