// The browser's history: an entry for each view, and one more while any dialog is open, so that
// Back closes that first. An address holds only ids and months, and none of the memory's words.

import { keepKey } from "./api.js";

/** The open dialogs, the top one last. Each has `close()`, and `leave()`, which may decline. */
const dialogs = [];
let returning = null; // while the page itself steps back from the dialogs' entry
let shown = null;

export function here() {
  const [view, detail] = location.hash.slice(1).split("/");
  return { view, detail };
}

function announce(returned) {
  keepKey();
  const detail = { from: shown, returned };
  shown = location.hash;
  dispatchEvent(new CustomEvent("arrive", { detail }));
}

function matchHistory() {
  if (returning || dialogs.length > 0 === Boolean(history.state?.dialog)) return;
  if (dialogs.length) return history.pushState({ dialog: true }, "");
  returning = {};
  returning.done = new Promise((resolve) => (returning.resolve = resolve));
  history.back();
}

export function opened(dialog) {
  dialogs.push(dialog);
  matchHistory();
}

export function closed(dialog) {
  dialogs.splice(dialogs.indexOf(dialog), 1);
  matchHistory();
}

const closeAll = () => dialogs.toReversed().forEach((dialog) => dialog.close());

export async function go(hash) {
  closeAll();
  while (returning) await returning.done;
  if (hash !== location.hash) history.pushState(null, "", hash);
  announce(false);
}

export function start() {
  history.scrollRestoration = "manual";
  history.replaceState(null, "");
  addEventListener("popstate", () => {
    const own = returning;
    returning = null;
    own?.resolve();
    if (location.hash !== shown) {
      closeAll();
      announce(true);
    } else if (!own && !history.state?.dialog) {
      dialogs.at(-1)?.leave();
    }
    matchHistory();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  addEventListener("beforeunload", (event) => {
    if (dialogs.some((dialog) => dialog.holdsTyping())) event.preventDefault();
  });
  announce(false);
}
