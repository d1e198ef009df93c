// Usage: node known-answers.js BINARY FILE
// Holds `counterplay solve --json` to every row of FILE.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const FIELDS = ["first_wins", "margin", "first_total", "second_total"];

/** Parses JSON with every number as a BigInt, since JSON.parse rounds those past 2^53. */
function parseExact(json) {
  const stringOrNumber = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
  const wrapped = json.replace(stringOrNumber, (token, number) => (number ? `{"$integer":"${number}"}` : token));
  return JSON.parse(wrapped, (_, value) => (value?.$integer ? BigInt(value.$integer) : value));
}

const [binary, file] = process.argv.slice(2);
const { rows } = parseExact(readFileSync(file, "utf8"));
assert.ok(rows.length > 0, `${file} holds no rows`);

for (const known of rows) {
  const input = `[${known.row.join(", ")}]`;
  const solved = parseExact(execFileSync(binary, ["solve", known.problem, "--json"], { input, encoding: "utf8" }));
  for (const field of FIELDS) {
    assert.ok(field in known, `${file} has no ${field} for ${input}`);
    const fault = `${known.problem} ${input}: ${field} is ${solved[field]}, and should be ${known[field]}`;
    assert.equal(solved[field], known[field], fault);
  }
}
console.log(`All ${rows.length} known answers match.`);
