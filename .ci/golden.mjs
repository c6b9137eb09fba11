// @ts-check
// Runs the WebAssembly build of golden.rs, whose path is the argument.
import { readFileSync } from "node:fs";

/** @param {number} byte */
function put(byte) {
  process.stdout.write(Uint8Array.of(byte));
}

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { put } });
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
