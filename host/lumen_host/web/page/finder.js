// The index of people, with a field that narrows it. Enter goes to the first who is left.

import { fill, h, keptInput, plain, typed } from "./dom.js";
import { go } from "./places.js";

export const fullName = ({ name, tie }) => (tie ? `${name} (${tie})` : name);

export const badge = ({ name, pet }) =>
  h(pet ? "span.badge.pet" : "span.badge", { "aria-hidden": true }, [...name][0]);

/** Those whose name starts so, then those with any word that does, then the rest that hold it. */
function matching(people, text) {
  const wanted = plain(text.trim());
  function rank({ name, tie, words }) {
    const all = ` ${plain([name, tie, ...words].join(" "))}`;
    return [plain(name) === wanted, plain(name).startsWith(wanted)]
      .concat(all.includes(` ${wanted}`), all.includes(wanted))
      .indexOf(true);
  }
  return people.filter((each) => rank(each) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** Each person links to `#view/key`. */
export function finder(view, people, chosen, fresh) {
  if (fresh) typed.delete("finder");
  const list = h("ul");
  const entry = (person) =>
    h(
      "li",
      h(
        "a",
        { href: `#${view}/${person.key}`, "aria-current": person.key === chosen },
        badge(person),
        h("span.called", h("strong", person.name), person.tie && h("small", person.tie)),
        h("small.tally", String(person.facts || "")),
      ),
    );
  function narrow() {
    const left = matching(people, typed.get("finder") ?? "");
    fill(list, left.map(entry), !left.length && h("li.quiet", "Nobody of that name"));
  }
  function keydown(event) {
    const links = [...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === field && links.length) go(links[0].hash);
    if (!step) return;
    event.preventDefault();
    (links[Math.min(links.indexOf(event.target) + step, links.length - 1)] ?? field).focus();
  }
  const field = keptInput("input", "finder", "Find a person", { type: "search", input: narrow });
  narrow();
  return h("div.index", { role: "navigation", "aria-label": "People", keydown }, field, list);
}

/** Scrolls the index, and not the page, to whoever is shown. */
export function revealChosen() {
  const link = document.querySelector(".index [aria-current]");
  const list = link?.closest("ul");
  list?.scrollTo(link.offsetLeft - list.clientWidth / 3, link.offsetTop - list.clientHeight / 2);
}
