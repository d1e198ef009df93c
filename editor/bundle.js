// Bundles editor.js into the file named on the command line. build.rs runs this.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { outputFiles, metafile } = buildSync({
  entryPoints: ["editor.js"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  write: false,
});

// The packages' licences ask that their notices travel with the code.
const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = folders.map((folder) => `${folder}/LICENSE`).filter(existsSync);
const notices = new Set(licences.map((file) => readFileSync(file, "utf8")));

writeFileSync(process.argv[2], `${outputFiles[0].text}/*! CodeMirror and its parts:\n\n${[...notices].join("\n")}*/\n`);
