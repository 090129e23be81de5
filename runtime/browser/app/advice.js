// The box that says what to do next, or why something cannot be used and what can.

import { find, onPress, reveal, write } from "../../web/page/dom.js";

/** @typedef {[label: string, act: () => unknown]} Offer */

/** An empty text hides the box. The first offer is the best. @param {string} text @param {Offer[]} offers */
export function advise(text, offers = []) {
  reveal(find("#advice"), text);
  write(find("#advice p"), text);
  const buttons = offers.map(([label, act], index) => {
    const button = Object.assign(document.createElement("button"), { textContent: label, className: index === 0 ? "primary" : "" });
    onPress(button, act);
    return button;
  });
  find("#advice .choices").replaceChildren(...buttons);
  if (text) find("#advice").scrollIntoView({ block: "nearest" });
}

/** @type {Offer} */
export const dismiss = ["OK", () => advise("")];
