// Holds the default checker to published cases: node checker-cases.js BINARY FOLDER
// Each case becomes a package with one test, whose input is the output to check, and the submission copies it.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const [binary, folder] = process.argv.slice(2);
const scratch = mkdtempSync(path.join(tmpdir(), "checker-cases-"));
const solution = path.join(scratch, "solution.py");
const cases = readdirSync(folder).filter((name) => existsSync(path.join(folder, name, "judge.ans")));

const failed = cases.filter((name) => {
  const given = (file) => path.join(folder, name, file);
  const made = (file) => path.join(scratch, name.replaceAll("_", ""), file);
  const flags = existsSync(given("args.txt")) ? readFileSync(given("args.txt"), "utf8").trim().replace(/\s+/g, " ") : "";
  for (const inner of ["data/secret", "problem_statement"]) mkdirSync(made(inner), { recursive: true });
  writeFileSync(made("problem.yaml"), JSON.stringify({ name, validator_flags: flags }));
  writeFileSync(made(".timelimit"), "5");
  writeFileSync(made("problem_statement/problem.en.tex"), "\\problemname{Case}\nPrint the output.");
  writeFileSync(made("data/secret/1.in"), `${readFileSync(given("user.out")).toString("hex")}\n`);
  copyFileSync(given("judge.ans"), made("data/secret/1.ans"));
  writeFileSync(solution, "import sys\nsys.stdout.buffer.write(bytes.fromhex(input()))\n");

  const run = spawnSync(binary, ["judge", made(""), solution, "--json"], { encoding: "utf8" });
  const expected = readFileSync(given("expected_exit_code.txt"), "utf8").trim() === "42" ? "accepted" : "wrong_answer";
  const verdict = run.stdout ? JSON.parse(run.stdout).verdict : run.stderr;
  if (verdict !== expected) console.error(`${name}: expected ${expected}, got ${verdict}`);
  return verdict !== expected;
});

rmSync(scratch, { recursive: true });
console.log(`checker: ${cases.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = cases.length === 0 || failed.length > 0 ? 1 : 0;
