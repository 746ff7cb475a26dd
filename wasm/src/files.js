// Finds and reads a module's file, wherever a bundler has put this code.
/* global __filename */

/** The address of a bundle that is a classic script. A page tells it only while that starts. */
const script = /** @type {HTMLScriptElement=} */ (globalThis.document?.currentScript)?.src;

/**
 * A module of Node's, by a name that bundlers do not follow.
 * @param {string} name
 */
export const builtIn = (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/**
 * Under Node, the path of a place that is a file.
 * @param {URL | string} place
 * @returns {Promise<string | undefined>}
 */
async function pathOf(place) {
  if (!globalThis.process?.versions?.node) return undefined;
  const text = String(place);
  if (text.startsWith("file:")) return (await builtIn("node:url")).fileURLToPath(text);
  return /^[a-z][\w+.-]+:/i.test(text) ? undefined : text;
}

/**
 * @param {URL | string} place
 * @returns {Promise<ArrayBuffer>}
 */
export async function read(place) {
  const path = await pathOf(place);
  if (path) return (await builtIn("node:fs/promises")).readFile(path);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/**
 * @param {string} name
 * @param {() => URL} spelt It throws where `import.meta` is empty: in CommonJS and classic scripts.
 */
async function besideThisCode(name, spelt) {
  try {
    // Vite's development server copies this code to node_modules/.vite/deps, but not the modules.
    return spelt().href.replace("/.vite/modules/", "/kemrank/modules/");
  } catch {
    const common = typeof __filename === "string" && (await pathOf(__filename));
    const here = common ? (await builtIn("node:url")).pathToFileURL(common).href : script;
    if (!here) throw new Error("this bundle does not know its own address");
    return new URL(`../modules/${name}`, here).href;
  }
}

/**
 * Where a module is: beside this code's folder, or else for Node in the installed package.
 * @param {string} name
 * @param {() => URL} spelt
 * @returns {Promise<string>}
 */
export async function find(name, spelt) {
  const beside = await besideThisCode(name, spelt);
  const path = await pathOf(beside);
  if (!path || (await builtIn("node:fs")).existsSync(path)) return beside;
  const bundle = typeof __filename === "string" ? __filename : globalThis.process.argv[1];
  try {
    return (await builtIn("node:module")).createRequire(bundle).resolve(`kemrank/modules/${name}`);
  } catch {
    return beside; // Reading it gives the clearer error.
  }
}
