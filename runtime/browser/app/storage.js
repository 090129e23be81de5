// The few settings that outlast a visit. A browser that is set to keep nothing throws, and then they do not.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`tarrean ${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} value */
export function keep(name, value) {
  try {
    localStorage.setItem(`tarrean ${name}`, value);
  } catch {}
}
