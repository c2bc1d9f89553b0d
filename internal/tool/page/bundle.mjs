// Bundles page/main.ts into the folder out. Its argument is the folder of esbuild's package.
import { createRequire } from "node:module";
import { join, posix, relative, sep } from "node:path";

const esbuild = createRequire(import.meta.url)(process.argv[2]);
const page = join(process.cwd(), "page");

// The page's own files are served where they are, so a url() in its CSS only has to lead there from main.css.
const urls = {
  name: "urls",
  setup(build) {
    build.onResolve({ filter: /./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "url-token") return undefined;
      if (/^([a-z][a-z\d+.-]*:|[/#])/i.test(path)) return { path, external: true };
      const folders = relative(page, resolveDir).split(sep);
      return folders[0] === ".." ? undefined : { path: posix.join(...folders, path), external: true };
    });
  },
};

// These are copied if a script imports them, or a package's CSS uses them.
const media = "png jpg jpeg gif webp avif svg ico cur woff woff2 ttf otf eot".split(" ");

await esbuild
  .build({
    entryPoints: ["page/main.ts"],
    outdir: "out",
    bundle: true,
    minify: true,
    sourcemap: true,
    format: "esm",
    target: "es2022",
    alias: { foretick: "./foretick/index.ts" },
    loader: Object.fromEntries(media.map((extension) => [`.${extension}`, "file"])),
    plugins: [urls],
    tsconfigRaw: {},
    logLevel: "error",
    color: false,
  })
  .catch((error) => {
    if (!error.errors) throw error;
    process.exitCode = 1; // esbuild has printed them
  });
