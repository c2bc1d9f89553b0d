// Runs Chromium for package browsertest, through Playwright.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { serve } from "./serve.mjs";

const [executable, profile, patience] = process.argv.slice(2);

// Playwright's own launch turns off the throttling and hiding of tabs, which tests need to be real.
const flags = [
  "--headless",
  "--remote-debugging-port=0",
  "--enable-unsafe-swiftshader",
  "--disable-accelerated-2d-canvas",
  "--mute-audio",
  "--no-first-run",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-dev-shm-usage",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];
if (process.getuid?.() === 0) flags.push("--no-sandbox");
const { browser, child, exited } = await launch(1);
const [context] = browser.contexts();
const devtools = await browser.newBrowserCDPSession();
context.setDefaultTimeout(Number(patience));

// Each tab has a window of its own, so that all are visible.
async function open() {
  const [page, { targetId }] = await Promise.all([
    context.waitForEvent("page"),
    devtools.send("Target.createTarget", { url: "about:blank", newWindow: true }),
  ]);
  await page.setViewportSize({ width: 1280, height: 720 });
  return { page, targetId, addScript: (script) => page.addInitScript(script) };
}

async function setWindow({ page, targetId }, windowState) {
  // Playwright keeps every page visible and focused. Only its own session can undo that, by a private route.
  const { _client: session } = page._connection.toImpl(page).delegate._mainFrameSession;
  await session.send("Emulation.setFocusEmulationEnabled", { enabled: windowState === "normal" });
  const { windowId } = await devtools.send("Browser.getWindowForTarget", { targetId });
  await devtools.send("Browser.setWindowBounds", { windowId, bounds: { windowState } });
}

await serve(open, { window: setWindow });
child.kill();
await exited;
process.exit();

// Playwright can wait for ever on a tab that was still opening when it connected, so it tries another browser.
async function launch(attempt) {
  const child = spawn(executable, [...flags, `--user-data-dir=${profile}/${attempt}`, "about:blank"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  process.on("exit", () => child.kill());
  const url = await endpoint(child, exited);
  try {
    const browser = await chromium.connectOverCDP(url, { noDefaults: true, timeout: 10_000 * attempt });
    return { browser, child, exited };
  } catch (error) {
    child.kill();
    if (attempt === 4) throw error;
    return launch(attempt + 1);
  }
}

function endpoint(child, exited) {
  return new Promise((resolve, reject) => {
    let said = "";
    createInterface({ input: child.stderr }).on("line", (line) => {
      said = `${said}${line}\n`.slice(-4000);
      const url = line.match(/ws:\/\/\S+/);
      if (url) resolve(url[0]);
    });
    exited.then(() => reject(new Error(`Chromium did not start:\n${said}`)), reject);
  });
}
