// Loaded before a function's source, whose added last line calls counterplayDrive.
"use strict";
/* global process */

const fs = require("fs");

Object.defineProperty(process, "stdout", { get: () => process.stderr });

let input;
let position = 0;

/** Moves past the next token, and gives its start. */
function skipToken() {
  while (input[position] <= 32) position++;
  const start = position;
  while (input[position] > 32) position++;
  return start;
}

/** A BigInt only where a number would not be exact. */
function readInteger() {
  const start = skipToken();
  let value = 0;
  for (let i = input[start] < 48 ? start + 1 : start; i < position; i++) value = value * 10 + (input[i] - 48);
  if (!Number.isSafeInteger(value)) return BigInt(input.toString("utf8", start, position));
  return input[start] === 45 ? 0 - value : value;
}

function read(kind) {
  if (kind.endsWith("Array")) {
    const readElement = kind === "StringArray" ? () => read("String") : readInteger;
    const values = [];
    for (let left = readInteger(); left > 0; left--) values.push(readElement());
    return values;
  }
  if (kind === "Int" || kind === "Long") return readInteger();
  const token = input.toString("utf8", skipToken(), position);
  if (kind === "Bool") return "tT1".includes(token[0]);
  return kind === "Double" ? Number(token) : token;
}

function show(kind, value) {
  if (kind.endsWith("Array") && value) return [value.length, ...value].join(" ");
  if (kind === "Bool" && (value === 0 || value === 1)) return String(value === 1);
  if (kind === "Double" && typeof value === "number") return value.toFixed(9);
  return String(value).replaceAll("\n", " ");
}

/** Gives a function that runs one case. */
function find(name, Owner, bare, exported) {
  for (const Place of [Owner, exported?.Solution, exported]) {
    if (typeof Place?.[name] === "function") return (values) => Place[name](...values);
    if (Place?.prototype?.[name] || (Place && !bare && /^class\b/.test(Place))) {
      return (values) => new Place()[name](...values);
    }
  }
  const found = bare ?? exported;
  if (typeof found !== "function") throw new Error(`${name} must be at the top level of the file or of a class.`);
  return (values) => found(...values);
}

globalThis.counterplayDrive = (name, [result, ...parameters], Owner, bare, ownModule) => {
  const call = find(name, Owner, bare, ownModule?.exports);
  input = fs.readFileSync(0);
  for (let cases = readInteger(); cases > 0; cases--) {
    fs.writeSync(1, show(result, call(parameters.map(read))) + "\n");
  }
};
