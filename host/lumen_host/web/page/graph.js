// A map with one subject in the middle. Each leaf has a row of its own, so no label hides another.

import { ask } from "./api.js";
import { counted, empty, h, heading, svg, who } from "./dom.js";
import { openFact } from "./fact.js";
import { bySubject } from "./profile.js";

const MAX_FACTS = 80;
const [ROW, COLUMN, FIRST_COLUMN, LABEL] = [62, 220, 125, 140];

// A hanzi is about twice as wide as a letter.
const width = (text) => [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 15 : 8), 0);

function clipped(text, limit) {
  const letters = [...text].slice(0, 40);
  while (width(letters.join("")) > limit) letters.pop();
  return letters.join("") === text ? text : `${letters.join("")}…`;
}

/** The centre's facts, each with what is known of its value, and then whoever else is wanted. */
function branches(groups, centre, everyone) {
  const left = new Map(groups);
  let room = MAX_FACTS;
  function take(subject) {
    const key = [...left.keys()].find((each) => each.toLowerCase() === subject.toLowerCase());
    const facts = (left.get(key) ?? []).slice(0, room);
    left.delete(key);
    room -= facts.length;
    return facts.map((fact) => ({ fact, name: fact.value, relation: fact.relation, twigs: [] }));
  }
  const found = take(centre).map((branch) => ({ ...branch, twigs: take(branch.name) }));
  for (const [subject, facts] of [...left]) {
    const fact = facts.find(({ value }) => value === centre);
    const twigs = everyone ? take(subject) : [];
    if (twigs.length) found.push({ name: subject, twigs });
    else if (fact)
      found.push({ fact, name: subject, relation: `${fact.relation}: ${centre}`, twigs });
  }
  return found;
}

const rows = (list) => list.reduce((sum, { twigs }) => sum + (twigs.length || 1), 0);

/** Stacks the branches to one side of `from`, centred on it. */
function draw(list, from, side, depth = 0) {
  let top = from.y - (rows(list) * ROW) / 2;
  return list.map((branch) => {
    const { fact, name, relation, twigs } = branch;
    const label = clipped(who(name), LABEL);
    const [x, y] = [side * (FIRST_COLUMN + depth * COLUMN), top + (rows([branch]) * ROW) / 2];
    const wide = width(label) + 28;
    top += rows([branch]) * ROW;
    const bend = x - side * 40;
    const open = () => openFact(fact.id);
    const keydown = (event) =>
      ["Enter", " "].includes(event.key) && (event.preventDefault(), open());
    const node = svg(
      twigs.length ? "g.node.hub" : "g.node",
      fact && { role: "button", tabindex: 0, "aria-label": fact.statement, "data-key": fact.id },
      fact && { keydown, click: open },
      svg("title", who(name)),
      svg("rect", { x: Math.min(x, x + side * wide), y: y - 16, width: wide, height: 32, rx: 16 }),
      svg("text.name", { x: x + (side * wide) / 2, y }, label),
      relation &&
        svg(
          side > 0 ? "text.relation" : "text.relation.left",
          { x: x + side * 12, y: y - 26 },
          clipped(relation, 190),
        ),
    );
    const d = `M${from.x} ${from.y}C${bend} ${from.y} ${bend} ${y} ${x} ${y}`;
    return [
      svg(fact ? "path" : "path.loose", { d }),
      draw(twigs, { x: x + side * wide, y }, side, 1),
      node,
    ];
  });
}

function picture(centre, list) {
  const [right, left] = [[], []];
  for (const branch of list) (rows(right) <= rows(left) ? right : left).push(branch);
  const high = Math.max(rows(right), rows(left), 6) * ROW + 70;
  const middle = { x: 0, y: 0 };
  return svg(
    "svg.graph",
    {
      viewBox: `-540 ${-high / 2} 1080 ${high}`,
      role: "group",
      "aria-label": "The graph of facts",
    },
    draw(right, middle, 1),
    draw(left, middle, -1),
    svg(
      "g.centre",
      svg("circle.glow", { r: 60 }),
      svg("circle", { r: 47 }),
      svg("text", clipped(who(centre), 76)),
    ),
  );
}

let chosen = "";

export async function graph(arrived) {
  const { facts } = await ask("profile");
  const title = "How it fits together";
  if (!facts.length)
    return [heading(title, ""), empty("Nothing to draw yet", "Facts will appear here.")];
  const groups = bySubject(facts);
  if (arrived || !groups.some(([subject]) => subject === chosen)) chosen = "";
  const [frame, caption] = [h("div.map"), h("span")];

  function show(subject) {
    chosen = subject;
    const centre = chosen || groups[0][0];
    frame.replaceChildren(picture(centre, branches(groups, centre, !chosen)));
    const shown = frame.querySelectorAll("[role=button]").length;
    const part = shown < facts.length ? `${shown} of ` : "";
    caption.textContent = `${part}${counted(facts.length, "fact")}. Choose one to see where it comes from.`;
  }

  const option = ([subject]) =>
    h("option", { value: subject, selected: subject === chosen }, who(subject));
  const picker = h(
    "select",
    { "aria-label": "Whom to show", change: ({ target }) => show(target.value) },
    h("option", { value: "" }, "Everyone"),
    groups.map(option),
  );
  show(chosen);
  return [heading(title, caption, picker), frame];
}
