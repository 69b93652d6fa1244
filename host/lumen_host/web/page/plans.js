import { ask } from "./api.js";
import { form, input, select, tick } from "./dialogs.js";
import { CLOCK, DAY, button, h, heading, when } from "./dom.js";
import { go } from "./places.js";

const REPEATS = Object.entries({
  never: "Never",
  daily: "Every day",
  weekdays: "Every weekday",
  weekly: "Every week",
  monthly: "Every month",
  yearly: "Every year",
});

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const pair = (...fields) => h("div.pair", fields);
const day = (label, name, iso) => input(label, name, iso.slice(0, 10), { type: "date" });
const time = (label, name, iso) => input(label, name, iso.slice(11), { type: "time" });

export function editReminder({ id, kind = "reminder", text, when: due, repeats }) {
  const fields = [
    input("Remind me to", "text", text, { required: kind === "reminder", autofocus: true }),
    pair(day("Day", "day", due), time("Time", "time", due)),
    select("Repeats", "repeat", [
      ...(repeats ? [["as before", capital(repeats)]] : []),
      ...REPEATS,
    ]),
  ];
  const save = (given) =>
    ask("save_reminder", { id, ...given, when: `${given.day}T${given.time}` });
  const other = id && ["Delete", () => ask("delete_reminder", { id })];
  return form(id ? `Edit the ${kind}` : "Add a reminder", fields, "Save", save, { other });
}

export function editEvent({ id, title, place, details, start, end, all_day: allDay, repeats }) {
  const times = [time("From", "from", start), time("To", "to", end)];
  function showTimes(wanted) {
    for (const each of times) each.hidden = each.lastChild.disabled = !wanted;
  }
  const days = [day("Starts", "first", start), day("Ends", "last", end)];
  const [first, last] = days.map((each) => each.lastChild);
  let from = Date.parse(first.value);
  first.addEventListener("input", () => {
    // The end follows the start.
    if (first.value && last.value) last.valueAsNumber += first.valueAsNumber - from;
    if (first.value) from = first.valueAsNumber;
  });
  showTimes(!allDay);
  const fields = [
    input("Title", "title", title, { autofocus: true }),
    input("Place", "place", place, { required: false }),
    pair(days[0], times[0]),
    pair(days[1], times[1]),
    tick("All day", "all_day", { checked: allDay, change: (e) => showTimes(!e.target.checked) }),
    !id && select("Repeats", "repeat", REPEATS),
    repeats && tick("Every date of the series, and not just this one", "series"),
    details && h("p.quiet", details),
  ];
  const save = (given) =>
    ask("save_event", {
      ...given,
      id,
      was: start,
      start: `${given.first}T${given.from ?? "00:00"}`,
      end: `${given.last}T${given.to ?? "00:00"}`,
    });
  const other = id && ["Delete", ({ series }) => ask("delete_event", { id, was: start, series })];
  return form(id ? "Edit the event" : "Add an event", fields, "Save", save, { other });
}

function row(id, at, clock, title, notes, edit) {
  const face = [
    h("span.eyebrow", when(at, DAY)),
    h("span", h("strong", title), h("span.said", [clock, ...notes].filter(Boolean).join(" · "))),
  ];
  return h("li", button(".line", face, edit, { "data-key": id }));
}

function reminderRow(each) {
  const clock = each.paused ? "Paused" : when(each.when, CLOCK);
  const notes = [each.text && each.kind !== "reminder" && each.kind, each.repeats];
  const title = each.text || capital(each.kind);
  return row(each.id, each.when, clock, title, notes, () => editReminder(each));
}

function eventRow(each) {
  const later = each.end.slice(0, 10) !== each.start.slice(0, 10) && `until ${when(each.end)}`;
  const clock = each.all_day ? "All day" : `${when(each.start, CLOCK)}–${when(each.end, CLOCK)}`;
  const notes = [later, each.place, each.repeats && "repeats"];
  return row(each.id, each.start, clock, each.title || "Event", notes, () => editEvent(each));
}

export async function plans(wanted) {
  const { today, start, reminders, events, more } = await ask("plans", { start: wanted });
  const add = (label, work) => button("", label, work, { "data-key": label });
  const blank = { start: `${today}T09:00`, end: `${today}T10:00` };
  const jump = (event) => (event.preventDefault(), go(`#plans/${event.target.start.value}`));
  return [
    heading("Plans", "A reminder rings on Echo once it has been synced."),
    h(
      "div.rule",
      h("h2", "Reminders"),
      add("Add a reminder", () => editReminder({ when: blank.start })),
    ),
    reminders.length ? h("ul.sheet", reminders.map(reminderRow)) : h("p.quiet", "None is set."),
    h(
      "div.rule",
      h("h2", "Events"),
      add("Add an event", () => editEvent(blank)),
    ),
    h("form.inline", { submit: jump }, day("The year from", "start", start), h("button", "Show")),
    events.length ? h("ul.sheet", events.map(eventRow)) : h("p.quiet", "None in that year."),
    more && h("p.quiet.none", "There are more. Choose a later day to see them."),
  ];
}
