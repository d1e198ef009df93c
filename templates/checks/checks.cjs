// Loaded before a source. Reports an uncaught error, and which loops go round, as src/language/checks reads them.
"use strict";
/* global process */

const { writeSync } = require("fs");

Error.stackTraceLimit = 64;
process.on("uncaughtExceptionMonitor", (error) => {
  writeSync(2, `\ncounterplay-report\n${error?.stack ?? "a value was thrown"}\n\n`);
});

const entered = new Int32Array(1 << 16);
const passed = new Int32Array(1 << 16);
let period = 0;
let calls = 0;

function note(event, periods, loop) {
  if (calls++ < 4096 || calls % 32 === 0) period = 1 + Math.floor(process.uptime() * 200);
  if (periods[loop & 0xffff] === period) return false;
  periods[loop & 0xffff] = period;
  writeSync(2, `\ncounterplay-loop ${event} ${period} ${loop}\n`);
  return true;
}

globalThis.counterplayLoops = {
  enter: (loop) => note("enter", entered, loop) && false,
  pass: (loop) => note("pass", passed, loop),
  show(name, value) {
    if (value === undefined || ["number", "bigint", "boolean"].includes(typeof value)) {
      writeSync(2, `counterplay-value ${name} = ${value}\n`);
    }
    return true;
  },
};
