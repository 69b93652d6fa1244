import { ask, changed, keepKey } from "./api.js";
import { CLOCK, button, empty, fill, h, toast, when } from "./dom.js";
import { graph } from "./graph.js";
import { imports, offerFiles } from "./import.js";
import { profile } from "./profile.js";
import { search } from "./search.js";
import { timeline } from "./timeline.js";

const VIEWS = new Map(Object.entries({ profile, timeline, graph, search, import: imports }));
const main = document.querySelector("main");
let latest = 0;

async function draw(arrived) {
  keepKey();
  const name = VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "profile";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  const turn = ++latest;
  const view = await Promise.all([VIEWS.get(name)(arrived), drawStatus()]).then(
    ([content]) => content,
    (error) => empty("The memory can’t be shown", error.message),
  );
  if (turn !== latest) return;
  const focused = main.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(main, view);
  if (arrived) {
    scrollTo(0, 0);
    (main.querySelector("input[type=search]") ?? main).focus({ preventScroll: true });
  } else if (focused) {
    (main.querySelector(`[data-key="${CSS.escape(focused)}"]`) ?? main).focus();
  }
}

const devices = h("div");
const syncButton = button(".wide", "Sync now", async (self) => {
  self.textContent = "Syncing…";
  try {
    const { lines, failed } = await ask("sync");
    toast(lines.join("\n"), failed);
    changed();
  } finally {
    self.textContent = "Sync now";
  }
});
document.querySelector("#sync").append(devices, syncButton);

async function drawStatus() {
  const status = await ask("status");
  fill(document.querySelector("#name"), status.name);
  document.title = `${status.name}’s memory`;
  syncButton.hidden = !status.devices.length;
  const paired = status.devices.map(({ name, synced_at: at }) => [
    h(at ? "strong.lit" : "strong", name),
    h(
      "p",
      at ? `Synced ${when(at, { day: "numeric", month: "short", ...CLOCK })}` : "Not synced yet",
    ),
  ]);
  const unpaired = [
    h("strong", "Not paired"),
    h("p", "In a terminal, run", h("code", "lumen-host pair")),
  ];
  fill(devices, paired.length ? paired : unpaired);
}

addEventListener("hashchange", () => draw(true));
addEventListener("memorychange", () => draw(false));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  location.hash = "search";
  main.querySelector("input[type=search]")?.focus();
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  offerFiles([...event.dataTransfer.files]);
});
draw(true);
