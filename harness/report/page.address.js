// All that the page shows is in its address, after the #: filters, each table's order and page, the open
// row. So a reload, Back and a pasted link all work, and every control is a link or edits the address.

const watchers = [];
let readings = 0;
const changesOfLink = new WeakMap();
let current = new URLSearchParams(location.hash.slice(1));

export const setting = (key) => current.get(key) ?? "";

// A change to "" takes the key out.
function addressWith(changes) {
  const next = new URLSearchParams(current);
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") next.delete(key);
    else next.set(key, value);
  }
  return `#${next.toString().replaceAll("%3A", ":").replaceAll("%2F", "/")}`;
}

// Points a link at the present address with some changes.
export function aim(anchor, changes) {
  changesOfLink.set(anchor, changes);
  anchor.href = addressWith(changes);
  return anchor;
}

// A page has thousands of links, so one follows the address only when the pointer or the focus is on it.
function renew(node) {
  const anchor = node.closest?.("a");
  if (changesOfLink.has(anchor)) aim(anchor, changesOfLink.get(anchor));
}
for (const type of ["pointerover", "focusin"]) addEventListener(type, (event) => renew(event.target));

// The body is busy until the page agrees with the address.
export async function readAddress() {
  const reading = ++readings;
  document.body.ariaBusy = true;
  current = new URLSearchParams(location.hash.slice(1));
  for (const anchor of document.querySelectorAll("a:hover, a:focus")) renew(anchor);
  for (const watcher of watchers) await watcher();
  if (reading === readings) document.body.ariaBusy = false;
}

export const watchAddress = (watcher) => watchers.push(watcher);

// Typing replaces the history's last entry instead of adding one for each letter.
export function go(changes, { replaces = false } = {}) {
  history[replaces ? "replaceState" : "pushState"](null, "", addressWith(changes));
  return readAddress();
}

export function showSection() {
  document.getElementById(setting("at"))?.scrollIntoView();
}

// The browser scrolls for Back and Forward. A link scrolls only if it names a section.
document.addEventListener("click", async (event) => {
  const anchor = event.target.closest("a");
  const changes = anchor && changesOfLink.get(anchor);
  if (!changes || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (anchor.ariaDisabled === "true") return;
  await go(changes);
  if (changes.at) showSection();
  anchor.dispatchEvent(new Event("followed"));
});
addEventListener("popstate", readAddress);
