/** One of the TOML files beside this script. @param {string} name */
export async function shippedConfiguration(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.text();
}

/** @type {Record<"nobody" | "exercising" | "resting", StandIn>} */
export const standIn = { nobody: 0, exercising: 1, resting: 2 };
