// Builds the extension for each browser into the Python package, which carries it to its users.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { Resvg } from "@resvg/resvg-js";
import { build } from "esbuild";
import { ICON_SIZES, manifest } from "./manifest.mjs";

const { version } = JSON.parse(await readFile("package.json"));
const icon = await readFile("static/icon.svg");

for (const browser of ["chromium", "firefox"]) {
  const outdir = `../server/plumbline/extension/${browser}`;
  await rm(outdir, { recursive: true, force: true });
  await cp("static", outdir, { recursive: true });
  await cp("src/ui/ui.css", `${outdir}/ui.css`);
  await build({
    entryPoints: {
      background: "src/background/main.ts",
      content: "src/content/main.ts",
      panel: "src/panel/main.tsx",
      options: "src/pages/options.tsx",
      welcome: "src/pages/welcome.tsx",
    },
    outdir,
    bundle: true,
    minifySyntax: true,
    define: { FIREFOX: String(browser === "firefox") },
    loader: { ".css": "text" },
    logLevel: "warning",
  });
  for (const size of ICON_SIZES) {
    const options = { fitTo: { mode: "width", value: size }, font: { loadSystemFonts: false } };
    await writeFile(`${outdir}/icon-${size}.png`, new Resvg(icon, options).render().asPng());
  }
  await writeFile(`${outdir}/manifest.json`, JSON.stringify(manifest(browser, version), null, 2));
}
