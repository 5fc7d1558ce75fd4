// The entry for development servers. Vite's copies a package whose entry ends in .js to a folder of
// its own, where the worker and the WebAssembly are missing. One with this ending is left in place.

export * from "./index.js";
