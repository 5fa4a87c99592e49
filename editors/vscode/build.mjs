// Bundles the extension into dist/, with the licences of all that is in the bundle.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import diffGrammar from "./diff-grammar.mjs";

await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
writeFileSync("dist/diff.tmLanguage.json", JSON.stringify(diffGrammar));

// The lock file, and not the bundler's inputs: minimatch comes with its own dependencies bundled in.
const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const folders = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
const notices = folders.map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, "utf8").trim()}\n`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"=".repeat(80)}\n`));
copyFileSync("../../LICENSE", "dist/LICENSE.txt");
