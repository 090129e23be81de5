// Helpers for the page. Text goes in only through textContent, so a sender's names stay text.

/** A press that follows another within so many milliseconds, on the same button or spot, is a slip. */
const bounce = 400;
/** @type {MouseEvent | undefined} */
let lastPress;

/** @param {string} selector @param {ParentNode} within */
export function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** The same for an input or a select. @param {string} selector @param {ParentNode} within */
export function field(selector, within = document) {
  return /** @type {HTMLInputElement} */ (find(selector, within));
}

/** Touches the page only on a change, which keeps a selection alive. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The same for an attribute. @param {Element} element @param {string} name @param {string | boolean} value */
export function mark(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @param {HTMLElement} element @param {unknown} shown */
export function reveal(element, shown) {
  element.toggleAttribute("hidden", !shown);
}

/** Unlike `disabled`, this leaves the keyboard's focus on the button. @param {Element} button @param {unknown} usable */
export function enable(button, usable) {
  mark(button, "aria-disabled", !usable);
}

/** The spot counts, as a row that is removed lets the next one slide under the finger. @param {MouseEvent} press */
function isSlip(press) {
  if (!lastPress || press.timeStamp - lastPress.timeStamp > bounce) return false;
  const distance = Math.hypot(press.clientX - lastPress.clientX, press.clientY - lastPress.clientY);
  return press.target === lastPress.target || (press.detail > 0 && distance < 10);
}

/** A double click and a key that is held down count as one press. @param {HTMLElement} button @param {() => unknown} act */
export function onPress(button, act) {
  button.onkeydown = (event) => void (event.repeat && event.key === "Enter" && event.preventDefault());
  button.onclick = (press) => {
    if (button.ariaDisabled === "true" || isSlip(press)) return;
    lastPress = press;
    act();
  };
}

/**
 * Keeps one copy of a template in `list` for each key. A row stays with its key, and so does its focus, or
 * whether it is open.
 * @template Item
 * @param {HTMLElement} list @param {string} template @param {Item[]} items @param {(item: Item) => string} keyOf
 * @param {(row: HTMLElement, item: Item, isNew: boolean) => void} fill
 */
export function showRows(list, template, items, keyOf, fill) {
  /** @type {Map<string, Item>} */
  const wanted = new Map();
  for (const item of items) {
    let key = keyOf(item);
    while (wanted.has(key)) key += "\n";
    wanted.set(key, item);
  }
  const rows = new Map([...list.children].map((row) => [row.getAttribute("data-key") ?? "", row]));
  for (const [key, row] of rows) {
    if (wanted.has(key)) continue;
    if (row.contains(document.activeElement)) focusCard(list);
    row.remove();
  }
  let next = list.firstElementChild;
  for (const [key, item] of wanted) {
    const known = rows.get(key);
    const row = /** @type {HTMLElement} */ (known ?? copyOf(template));
    if (!known) row.dataset.key = key;
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
    fill(row, item, !known);
  }
}

/** @param {string} template */
function copyOf(template) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (find(template)).content.children[0], true);
}

/** So that Tab goes on from where it was. @param {HTMLElement} inside */
function focusCard(inside) {
  const card = inside.closest("section");
  card?.setAttribute("tabindex", "-1");
  card?.focus({ preventScroll: true });
}

/**
 * A row of buttons, of which one is chosen.
 * @param {HTMLElement} list @param {string[]} names @param {unknown} chosen
 * @param {(name: string) => string} label @param {(name: string) => void} choose
 */
export function showChoices(list, names, chosen, label, choose) {
  showRows(list, "#choice-row", names, String, (button, name, isNew) => {
    if (isNew) onPress(button, () => choose(name));
    write(button, label(name));
    mark(button, "aria-pressed", name === chosen);
  });
}

/** About three digits. @param {number | string | null} value */
export function shortNumber(value) {
  if (typeof value !== "number") return value ?? "–";
  return value.toFixed(Math.abs(value) >= 20 ? 0 : Math.abs(value) >= 2 ? 1 : 2);
}

/** "1:05". @param {number} seconds */
export function clockFace(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  write(find("#notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(write, 3000 + 60 * text.length, find("#notice"), "");
}

/** Hands a file to the browser's downloads. @param {Blob} contents @param {string} name */
export function saveAs(contents, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
