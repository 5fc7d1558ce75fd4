// The address names a view, such as `#3/24/b/2`, and keeps the index's filter and order after a `?`.

/** @param {string} part */
const decodePart = (part) => new URLSearchParams(`part=${part}`).get("part") ?? "";

/** The parts between the slashes. */
export const addressParts = () => location.hash.slice(1).split("?")[0].split("/").map(decodePart);

export const addressSettings = () => new URLSearchParams(location.hash.split("?")[1]);

/** @type {(parts: (string | number)[], settings?: URLSearchParams) => string} */
export const addressOf = (parts, settings = addressSettings()) =>
  `#${parts.map(encodeURIComponent).join("/")}${String(settings) ? `?${settings}` : ""}`;

/** The index in its present order, with this filter and no other.
 * @param {{ player?: string }} [filter] */
export function indexAddress({ player } = {}) {
  const settings = addressSettings();
  for (const name of ["q", "player"]) settings.delete(name);
  if (player) settings.set("player", player);
  return addressOf(["games"], settings);
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pendingAddress;

/** Changes the address but not the view. Browsers limit how often, and a held key would pass that.
 * @param {string} address */
export function noteAddress(address) {
  const before = location.hash;
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => {
    if (location.hash === before) history.replaceState(history.state, "", address);
  }, 200);
}

/** Changes the index's filter or order.
 * @type {(name: string, value: string) => void} */
export const changeSetting = (name, value) => {
  const settings = addressSettings();
  if (value) settings.set(name, value);
  else settings.delete(name);
  history.replaceState(null, "", addressOf(["games"], settings));
};
