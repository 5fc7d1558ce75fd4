// The address names a view, such as `#3/24/b/2`, and keeps the index's filter and order after a `?`.

/** @param {string} part */
const decodePart = (part) => new URLSearchParams(`part=${part}`).get("part") ?? "";

/** The parts between the slashes. */
export const addressParts = () => location.hash.slice(1).split("?")[0].split("/").map(decodePart);

export const addressSettings = () => new URLSearchParams(location.hash.split("?")[1]);

/** @type {(parts: (string | number)[], settings?: URLSearchParams) => string} */
export const addressOf = (parts, settings = addressSettings()) =>
  `#${parts.map(encodeURIComponent).join("/")}${settings.size ? `?${settings}` : ""}`;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pendingAddress;

/** Changes the address but not the view. Browsers limit how often, and a held key would pass that.
 * @param {string} address */
export function noteAddress(address) {
  const before = location.hash;
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => {
    if (location.hash === before) history.replaceState(null, "", address);
  }, 200);
}

/** @type {(name: string, value: string) => void} */
export const changeSetting = (name, value) => {
  const settings = addressSettings();
  if (value) settings.set(name, value);
  else settings.delete(name);
  history.replaceState(null, "", addressOf(addressParts(), settings));
};
