#!/usr/bin/env node
// Compares `liftbench score` with objdiff on the bundled corpus, each function at -O2 against itself at
// other flags, and sorts the pairs by how the two agree. docs/scorer.md explains each kind.
//
//   npm install --prefix build/objdiff objdiff-wasm@3.7.1
//   node scripts/check-scorer.mjs [--verbose] [--objdiff FOLDER] [--liftbench PROGRAM] [FILE.c ...]
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    verbose: { type: "boolean", default: false },
    objdiff: { type: "string", default: path.join(root, "build/objdiff") },
    liftbench: { type: "string", default: path.join(root, "build/liftbench") },
  },
});

const COMMON = "-w -ffreestanding -fno-pic -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables";
const COMPILERS = {
  thumb: "arm-linux-gnueabi-gcc -mthumb -mcpu=arm7tdmi -mfloat-abi=soft",
  mips: "mips-linux-gnu-gcc -march=mips2 -mabi=32 -mfp32 -mno-abicalls -G0 -EB",
  ppc: "powerpc-linux-gnu-gcc -mcpu=750 -msdata=none -G0",
};
const REFERENCE_FLAGS = "-O2";
const CANDIDATE_FLAGS = ["-O1", "-O2 -fno-schedule-insns -fno-schedule-insns2 -fno-tree-pre"];

// The package fetches its .wasm from a file: URL, which Node's own fetch refuses.
async function loadObjdiff() {
  globalThis.fetch = async (url) =>
    new Response(fs.readFileSync(url), { headers: { "content-type": "application/wasm" } });
  return import(pathToFileURL(path.resolve(options.objdiff, "node_modules/objdiff-wasm/dist/objdiff.js")));
}
const { diff, display } = await loadObjdiff();
const config = new diff.DiffConfig();
config.setProperty("arm.unifiedSyntax", "true");
config.setProperty("ppc.calculatePoolRelocations", "false");

function compile(isa, flags, source, output) {
  const [program, ...words] = `${COMPILERS[isa]} ${COMMON} ${flags}`.split(" ");
  execFileSync(program, [...words, "-ffunction-sections", "-fdata-sections", "-c", source, "-o", output]);
  return output;
}

function* objdiffScores(reference, candidate) {
  const parse = (file, side) => diff.Object.parse(fs.readFileSync(file), config, side);
  const { left, right } = diff.runDiff(parse(reference, "target"), parse(candidate, "base"), config, {
    mappings: [],
  });
  const shown = { showHiddenSymbols: false, showMappedSymbols: false, reverseFnOrder: false };
  for (const id of display.displaySections(left, {}, shown).flatMap((section) => [...section.symbols])) {
    const { info, targetSymbol, rowCount } = display.displaySymbol(left, id);
    if (
      info.kind !== "function" ||
      targetSymbol === undefined ||
      right.getSymbol(targetSymbol).name !== info.name
    )
      continue;
    const rows = Array.from({ length: rowCount }, (_, row) =>
      display.displayInstructionRow(left, id, row, config),
    );
    const count = (...kinds) => rows.filter((row) => kinds.includes(row.diffKind)).length;
    yield {
      name: info.name,
      score: rowCount - count("none"),
      max: rowCount,
      left: rowCount - count("insert"),
      right: rowCount - count("delete"),
    };
  }
}

function ourScore(reference, candidate, name) {
  const { stdout, stderr } = spawnSync(options.liftbench, ["score", reference, candidate, name], {
    encoding: "utf8",
  });
  const [, score, max] = stdout?.match(/^(\d+)\/(\d+)/) ?? [];
  if (!max) throw new Error(`liftbench score ${name}: ${stderr}`);
  return { score: Number(score), max: Number(max) };
}

function kindOf(ours, theirs, padding) {
  if (!ours.score && !theirs.score) return "both: a match";
  if (!theirs.score) return "only objdiff: a match";
  if (!ours.score) return "only liftbench: a match";
  if (ours.score === theirs.score && ours.max === theirs.max) return "the same score";
  if (padding) return "objdiff counts trailing padding";
  return ours.max === theirs.max ? "as many rows, another count" : "another number of rows";
}

function* pairs(isa, source, scratch) {
  const reference = compile(isa, REFERENCE_FLAGS, source, path.join(scratch, "reference.o"));
  for (const flags of CANDIDATE_FLAGS) {
    const candidate = compile(isa, flags, source, path.join(scratch, "candidate.o"));
    for (const theirs of objdiffScores(reference, candidate)) {
      const ours = ourScore(reference, candidate, theirs.name);
      const length = (file) => ourScore(file, file, theirs.name).max;
      const differs = ours.score !== theirs.score || ours.max !== theirs.max;
      const padding = differs && (length(reference) < theirs.left || length(candidate) < theirs.right);
      yield { isa, flags, source, ours, theirs, kind: kindOf(ours, theirs, padding) };
    }
  }
}

function report(all) {
  const table = {};
  for (const { isa, kind } of all) {
    table[kind] ??= Object.fromEntries(Object.keys(COMPILERS).map((name) => [name, 0]));
    table[kind][isa]++;
  }
  console.table(Object.fromEntries(Object.entries(table).sort()));
  const close = all.filter(({ ours, theirs }) => Math.abs(ours.score - theirs.score) <= 2).length;
  console.log(`${all.length} pairs; ${close} scores within 2 of objdiff's`);
}

const corpus = path.join(root, "corpus/synthetic");
const sources = files.length
  ? files
  : fs
      .readdirSync(corpus)
      .filter((name) => name.endsWith(".c"))
      .map((name) => path.join(corpus, name));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "check-scorer-"));
try {
  const all = Object.keys(COMPILERS).flatMap((isa) =>
    sources.flatMap((source) => [...pairs(isa, source, scratch)]),
  );
  for (const { isa, flags, source, ours, theirs, kind } of options.verbose ? all : [])
    console.log(
      [
        kind,
        isa,
        flags,
        path.basename(source),
        theirs.name,
        `${ours.score}/${ours.max}`,
        `${theirs.score}/${theirs.max}`,
      ].join("\t"),
    );
  report(all);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
