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

globalThis.ListNode = function ListNode(val = 0, next = null) {
  this.val = val;
  this.next = next;
};
globalThis.TreeNode = function TreeNode(val = 0, left = null, right = null) {
  this.val = val;
  this.left = left;
  this.right = right;
};

const LINKS = { ListNode: ["next"], TreeNode: ["left", "right"] };
/** The solution's own, or those above. */
let nodeClasses;

const readToken = () => input.toString("utf8", skipToken(), position);
const isToken = (text) => /^[!-\uffff]+$/.test(text);
const isQuoted = (text) => text === '""' || (text[0] === '"' && text.endsWith('"') && text.includes("\\u00"));
const isArray = (kind) => kind.endsWith("Array") || kind.endsWith("Grid");
const inner = (kind) => kind.replace("Array", "").replace("Grid", "Array");

function unquoted(token) {
  if (!isQuoted(token)) return token;
  return token.slice(1, -1).replace(/\\u(....)/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

function quoted(text) {
  if (isToken(text) && !isQuoted(text)) return text;
  return `"${text.replace(/[^!-\uffff]|["\\]/g, (it) => "\\u" + it.charCodeAt(0).toString(16).padStart(4, "0"))}"`;
}

function readNodes(Node, links) {
  const nodes = [];
  for (let place = -1, end = readInteger() - 1; place < end; place++) {
    const token = readToken();
    if (token === "null") continue;
    nodes.push(new Node(Number(token)));
    if (place >= 0) nodes[Math.floor(place / links.length)][links[place % links.length]] = nodes.at(-1);
  }
  return nodes[0] ?? null;
}

function read(kind) {
  if (kind === "Int" || kind === "Long") return readInteger();
  if (isArray(kind)) {
    const element = inner(kind);
    const values = [];
    for (let left = readInteger(); left > 0; left--) values.push(read(element));
    return values;
  }
  if (kind in LINKS) return readNodes(nodeClasses[kind], LINKS[kind]);
  const token = readToken();
  if (kind === "Bool") return "tT1".includes(token[0]);
  return kind === "Double" ? Number(token) : unquoted(token);
}

function showNodes(links, first) {
  const nodes = [first];
  const seen = new Set();
  for (const node of nodes) {
    if (!node) continue;
    if (seen.has(node)) return "cycle";
    seen.add(node);
    for (const link of links) nodes.push(node[link]);
  }
  while (nodes.length && !nodes.at(-1)) nodes.pop();
  return [nodes.length, ...nodes.map((node) => (node ? String(node.val) : "null"))].join(" ");
}

function show(kind, value) {
  if (kind in LINKS) return showNodes(LINKS[kind], value);
  if (isArray(kind) && value) {
    const element = inner(kind);
    return [value.length, ...Array.from(value, (it) => show(element, it))].join(" ");
  }
  if (kind === "Bool" && (value === 0 || value === 1)) return String(value === 1);
  if (kind === "Double" && typeof value === "number") return value.toFixed(9);
  if (kind === "Char" || kind === "String") return quoted(String(value));
  const text = String(value).replaceAll("\n", " ");
  return kind === "Bare" && !isToken(text) ? `\t${text}\t` : text;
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

/** The result is a type, after `POSITION:` where a parameter is changed in place. */
globalThis.counterplayDrive = (name, [result, ...parameters], Owner, bare, ownModule, ListNode, TreeNode) => {
  const call = find(name, Owner, bare, ownModule?.exports);
  const [kind, changed] = result.split(":").reverse();
  nodeClasses = { ListNode, TreeNode };
  input = fs.readFileSync(0);
  for (let cases = readInteger(); cases > 0; cases--) {
    const values = parameters.map(read);
    const returned = call(values);
    fs.writeSync(1, show(kind, changed ? values[changed] : returned) + "\n");
  }
};
