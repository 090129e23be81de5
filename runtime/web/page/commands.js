// The way out for the controls that the dashboard and the browser app share. Each says where it leads.

/** @type {(command: Command) => void} */
export let send = () => {};

/** @param {typeof send} sender */
export function sendBy(sender) {
  send = sender;
}
