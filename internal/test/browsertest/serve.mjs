import { createInterface } from "node:readline";

/**
 * Answers package browsertest until it hangs up. Each line of input is a request, and each line of output its answer.
 * Open returns a new tab, with its `page` and an `addScript` for what runs before the page's own.
 */
export async function serve(open, more = {}) {
  const tabs = [];
  const requests = {
    async open() {
      const tab = { ...(await open()), errors: [] };
      tab.page.on("pageerror", (error) => tab.errors.push(error.stack || String(error)));
      tab.page.on("crash", () => tab.errors.push("the page crashed"));
      return tabs.push(tab) - 1;
    },
    script: (tab, script) => tab.addScript(script).then(() => true),
    do: (tab, code) => new Function("page", `return ${code}`)(tab.page),
    errors: (tab) => tab.errors.splice(0),
    ...more,
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const { Request: request, Tab: tab, Argument: argument } = JSON.parse(line);
    try {
      console.log(JSON.stringify({ Value: (await requests[request](tabs[tab], argument)) ?? null }));
    } catch (error) {
      console.log(JSON.stringify({ Error: String(error) }));
    }
  }
}
