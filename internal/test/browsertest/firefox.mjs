// Runs Firefox for package browsertest, through Puppeteer and WebDriver BiDi. Playwright needs a Firefox of its own.
import { launch } from "puppeteer-core";
import { serve } from "./serve.mjs";

const [executablePath, userDataDir, patience] = process.argv.slice(2);
const browser = await launch({
  browser: "firefox",
  executablePath,
  userDataDir,
  headless: false, // only then has it WebGL
  timeout: Number(patience),
  extraPrefsFirefox: { "network.proxy.type": 0, "network.dns.disabled": true },
});

await serve(async () => {
  const page = await browser.newPage();
  page.setDefaultTimeout(Number(patience));
  return { page, addScript: (script) => page.evaluateOnNewDocument(script) };
});
await browser.close();
