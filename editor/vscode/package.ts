// Bundles the extension and writes its .vsix. usage: node package.ts WICK OUTPUT.vsix
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

const [wickPath, outputPath] = process.argv.slice(2).map((argument) => path.resolve(argument));
if (wickPath === undefined || outputPath === undefined) throw new Error("usage: node package.ts WICK OUTPUT.vsix");
process.chdir(import.meta.dirname);
const runWick = (option: string) => execFileSync(wickPath, [option], { encoding: "utf8" });

/** Returns the licences of the packages that `inputs`, the paths of the bundled modules, belong to. */
function collectLicences(inputs: string[]): string {
  const directories = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...directories]
    .map((directory) => {
      const name = readdirSync(directory).find((file) => /^licen[cs]e/i.test(file));
      if (name === undefined) throw new Error(`${directory} has no licence file`);
      return `${path.basename(directory)}\n\n${readFileSync(path.join(directory, name), "utf8")}`;
    })
    .join("\n\n");
}

rmSync("dist", { recursive: true, force: true });
// The extension runs in the editor's own Node.js, which is older than the one that builds it.
const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node22",
  external: ["vscode"],
});
await build({ absWorkingDir: import.meta.dirname, entryPoints: ["src/screen-page.ts"], outdir: "dist", bundle: true });
writeFileSync("dist/third-party-licences.txt", collectLicences(Object.keys(metafile.inputs)));
writeFileSync("dist/wick.schema.json", runWick("--schema"));
copyFileSync("../../LICENSE", "LICENSE");
mkdirSync(path.dirname(outputPath), { recursive: true });
await createVSIX({
  packagePath: outputPath,
  version: runWick("--version").trim().split(" ")[1],
  updatePackageJson: false,
  dependencies: false,
  allowMissingRepository: true,
});
