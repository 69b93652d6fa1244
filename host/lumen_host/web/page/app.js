import { documents } from "./documents.js";
import { empty, fill, typed } from "./dom.js";
import { revealChosen } from "./finder.js";
import { graph } from "./graph.js";
import { imports, offerFiles } from "./import.js";
import { lists } from "./lists.js";
import { people } from "./people.js";
import { go, here, start } from "./places.js";
import { plans } from "./plans.js";
import { review } from "./review.js";
import { search } from "./search.js";
import { drawStatus } from "./sync.js";
import { timeline } from "./timeline.js";

const NAMED = { people, review, plans, lists, search, timeline, documents, graph, import: imports };
const VIEWS = new Map(Object.entries(NAMED));
// A key, the views that have its field, and that field.
const SHORTCUTS = new Map([
  ["/", [["search"], "query"]],
  ["p", [["people", "graph"], "finder"]],
]);
const main = document.querySelector("main");
const scrolled = new Map(); // by address, for Back
let latest = 0;
let wanted = null; // the field that is to have the focus on arrival

const keyed = (key) => main.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Returns what puts the focus back, at the same height, or else on the control that follows. */
function holdPlace() {
  const [active, y] = [document.activeElement, scrollY];
  const controls = [...main.querySelectorAll("[data-key]")];
  const at = controls.indexOf(active);
  const [top, caret] = [active.getBoundingClientRect().top, active.selectionStart];
  return () => {
    scrollTo(0, y);
    if (at < 0) return;
    const same = keyed(active.dataset.key);
    const others = [...controls.slice(at), ...controls.slice(0, at).reverse()];
    const next = others.map((each) => keyed(each.dataset.key)).find(Boolean);
    (same ?? next ?? main).focus({ preventScroll: true });
    if (same) scrollBy(0, same.getBoundingClientRect().top - top);
    if (same && caret != null) same.setSelectionRange(caret, caret);
  };
}

/** `arrival` is missing where the view stays, and only the memory has changed. */
async function draw(arrival) {
  const name = VIEWS.has(here().view) ? here().view : "people";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  const turn = ++latest;
  const fresh = Boolean(arrival && !arrival.returned);
  const view = await Promise.all([VIEWS.get(name)(here().detail, fresh), drawStatus()]).then(
    ([content]) => content,
    (error) => empty("The memory can’t be shown", error.message),
  );
  if (turn !== latest) return;
  const restore = holdPlace();
  fill(main, view);
  // The view was built a moment ago, and keys may have come since.
  for (const [key, text] of typed) if (keyed(key)) keyed(key).value = text;
  revealChosen();
  if (!arrival) return restore();
  scrollTo(0, fresh ? 0 : (scrolled.get(location.hash) ?? 0));
  (keyed(wanted ?? "query") ?? main).focus({ preventScroll: true });
  wanted = null;
}

addEventListener("arrive", ({ detail }) => {
  scrolled.set(detail.from, scrollY);
  // The arrow keys change a select at each step, so it has to keep the focus.
  if (document.activeElement.matches("select")) wanted = document.activeElement.dataset.key;
  draw(detail);
});
addEventListener("memorychange", () => draw());
addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !SHORTCUTS.has(event.key)) return;
  event.preventDefault();
  const [views, field] = SHORTCUTS.get(event.key);
  if (views.includes(here().view) && keyed(field)) return keyed(field).focus();
  wanted = field;
  go(`#${views[0]}`);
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
start();
