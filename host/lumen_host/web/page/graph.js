// A map around one person. Each leaf has a row of its own, so no label hides another.

import { ask, changed } from "./api.js";
import { counted, empty, h, heading, svg } from "./dom.js";
import { openFact, relationOf } from "./fact.js";
import { finder } from "./finder.js";
import { inOrder } from "./people.js";
import { here, go } from "./places.js";

const MOST_LEAVES = 80;
const [ROW, TOP, LOWEST_CENTRE] = [58, 52, 330];
// On a phone the leaves hang on one side of a trunk, so that nothing scrolls sideways.
const narrow = matchMedia("(max-width: 620px)");
narrow.addEventListener("change", () => here().view === "graph" && changed());

// A hanzi is about twice as wide as a letter.
const width = (text) => [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 15 : 8), 0);

function clipped(text, limit) {
  const letters = [...text].slice(0, 40);
  while (width(letters.join("")) > limit) letters.pop();
  return letters.join("") === text ? text : `${letters.join("")}…`;
}

const ofPerson = ({ key, name }, relation) => ({
  key,
  name,
  relation,
  label: `${name}: ${relation}`,
  isPerson: true,
  open: () => go(`#graph/${key}`),
});

const ofFact = (fact) => ({
  key: fact.thread,
  name: fact.attribute === "alias" ? fact.subject : fact.value,
  relation: relationOf(fact),
  label: fact.statement,
  isPerson: Boolean(fact.names),
  open: () => (fact.names ? go(`#graph/${fact.names}`) : openFact(fact.id)),
});

function node({ key, name, relation, label, isPerson, open }, x, y, side) {
  const text = clipped(name, 190);
  const wide = width(text) + 28;
  const keydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), open());
  return svg(
    isPerson ? "g.node.hub" : "g.node",
    { role: "button", tabindex: 0, "aria-label": label, "data-key": key, keydown, click: open },
    svg("title", name),
    svg("rect", { x: Math.min(x, x + side * wide), y: y - 15, width: wide, height: 30, rx: 15 }),
    svg("text.name", { x: x + (side * wide) / 2, y }, text),
    svg(
      side > 0 ? "text.relation" : "text.relation.left",
      { x: x + side * 12, y: y - 25 },
      clipped(relation, 220),
    ),
  );
}

function picture(centre, leaves) {
  const half = narrow.matches ? leaves.length : Math.ceil(leaves.length / 2);
  const top = narrow.matches ? TOP + 100 : TOP + Math.max(0, 4 - half) * (ROW / 2);
  const high = Math.max(top + half * ROW - 20, narrow.matches ? 0 : 2 * TOP + 3 * ROW - 14);
  const middle = narrow.matches ? 66 : Math.min(top + ((half - 1) * ROW) / 2, LOWEST_CENTRE);
  const reach = narrow.matches ? 40 : 135;
  const drawn = leaves.map((leaf, n) => {
    const side = n < half && !narrow.matches ? -1 : 1;
    const [x, y] = [side * reach, top + (n % half) * ROW];
    const bend = narrow.matches ? `V${y - 24}Q0 ${y}` : `C${x * 0.6} ${middle} ${x * 0.4} ${y}`;
    return [svg("path", { d: `M0 ${middle}${bend} ${x} ${y}` }), node(leaf, x, y, side)];
  });
  const viewBox = narrow.matches ? `-66 0 350 ${high}` : `-380 0 760 ${high}`;
  return svg(
    "svg.graph",
    { viewBox, role: "group", "aria-label": `The graph around ${centre}` },
    drawn,
    svg(
      "g.centre",
      { transform: `translate(0 ${middle})` },
      svg("circle.glow", { r: 58 }),
      svg("circle", { r: 47 }),
      svg(width(centre) > 64 ? "text.long" : "text", clipped(centre, 88)),
    ),
  );
}

export async function graph(wanted, fresh) {
  const { people, key, facts } = await ask("people", { key: wanted });
  const [you, ...others] = people;
  const person = people.find((each) => each.key === key);
  const everyone = others.length > 0 && (!wanted || wanted === "everyone");
  const ofOther = (each) =>
    ofPerson(each, [each.tie, counted(each.facts, "fact")].filter(Boolean).join(" · "));
  const leaves = everyone
    ? [ofPerson({ ...you, name: "About you" }, counted(you.facts, "fact")), ...others.map(ofOther)]
    : [...(person.tie ? [ofPerson(you, `${person.tie} of`)] : []), ...inOrder(facts).map(ofFact)];
  const part = leaves.length > MOST_LEAVES ? `The first ${MOST_LEAVES} of ${leaves.length}. ` : "";
  const advice = everyone ? "Choose someone to see their facts." : "Choose a fact to open it.";
  const all = { key: "everyone", name: "Everyone", tie: "", words: [] };
  return h(
    "div.indexed",
    finder("graph", [all, ...people], everyone ? all.key : key, fresh),
    h(
      "div",
      heading(
        everyone ? "Everyone" : person.name,
        part + advice,
        !everyone && h("a.link", { href: `#people/${key}` }, "See as a list"),
      ),
      leaves.length
        ? h("div.map", picture(person.name, leaves.slice(0, MOST_LEAVES)))
        : empty("Nothing to draw yet", "Facts will appear here."),
    ),
  );
}
