import { toast } from "./dom.js";

/** Moves the key out of the address, so that it is in no bookmark or screenshot. */
export function keepKey() {
  if (!location.hash.startsWith("#key=")) return;
  localStorage.setItem("key", location.hash.slice("#key=".length));
  history.replaceState(null, "", "#people");
}

async function post(path, body) {
  const headers = { Authorization: localStorage.getItem("key") ?? "" };
  const response = await fetch(`/api/${path}`, { method: "POST", headers, body }).catch(() => {
    throw new Error("The memory does not answer. Run “lumen-host web” again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  answer.notices?.forEach((notice) => toast(notice, true));
  return answer;
}

export const ask = (name, message = {}) => post(name, JSON.stringify(message));

export function upload(file, preview) {
  return post(
    `import?${new URLSearchParams({ name: file.name, ...(preview && { preview }) })}`,
    file,
  );
}

/** Has the current view drawn again. */
export const changed = () => dispatchEvent(new Event("memorychange"));

/** Makes a change that needs no form. */
export async function change(name, message) {
  await ask(name, message);
  changed();
}
