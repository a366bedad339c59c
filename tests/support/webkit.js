// WebKitGTK, driven through WebDriver on a virtual screen. Debian has both: webkit2gtk-driver and xvfb.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const KEYS = { ArrowRight: "\ue014", ArrowLeft: "\ue012", Tab: "\ue004", Escape: "\ue00c" };

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Polls `attempt` until it resolves to a truthy value, with a timeout of 60 s. */
async function waitUntil(attempt, description) {
  let lastResult;
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    lastResult = await attempt().catch((error) => error);
    if (lastResult && !(lastResult instanceof Error)) return lastResult;
  }
  throw new Error(`timed out waiting for ${description}: ${lastResult}`);
}

/** Starts the browser for one test file. Functions that run in the page can call `find(selector)`, which sees into figures. */
export function useWebKit() {
  const childProcesses = [];
  let driverUrl;

  async function send(method, path, body) {
    const { value } = await (await fetch(driverUrl + path, { method, body: body && JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  function startProcess(program, parameters, options) {
    const child = spawn(program, parameters, { stdio: "ignore", ...options });
    childProcesses.unshift(child);
    return once(child, "spawn").then(
      () => child,
      () => Promise.reject(new Error(`These tests need ${program}. On Debian: apt-get install webkit2gtk-driver xvfb`)),
    );
  }

  before(async () => {
    const stdio = ["ignore", "pipe", "ignore"];
    const displayServer = await startProcess("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24"], { stdio });
    const [display] = await once(displayServer.stdout, "data");
    const port = await findFreePort();
    await startProcess("WebKitWebDriver", [`--port=${port}`], {
      env: { ...process.env, DISPLAY: `:${Number(display)}` },
    });
    driverUrl = `http://127.0.0.1:${port}`;
    await waitUntil(() => send("GET", "/status"), "the driver");
    driverUrl += `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
    await send("POST", "/window/rect", { width: 1280, height: 900 });
    await page.waitFor(() => innerWidth > 1200 && document.hasFocus());
  });

  after(async () => {
    if (driverUrl?.includes("/session/")) await send("DELETE", "").catch(() => {});
    for (const child of childProcesses) child.kill();
  });

  const find = (selector) =>
    [document, ...[...document.querySelectorAll("sliding-window")].map(({ shadowRoot }) => shadowRoot)]
      .flatMap((root) => [...root.querySelectorAll(selector)])
      .find(
        (element) =>
          element.getBoundingClientRect().width && !(element.getRootNode().host ?? element).closest(".past, .future"),
      );
  const sendPointerActions = (...actions) =>
    send("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  const createMoveAction = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

  const page = {
    async open(url) {
      await send("POST", "/url", { url });
      await page.evaluate(() =>
        Promise.all([...document.querySelectorAll("sliding-window")].map(({ ready }) => ready)),
      );
    },
    evaluate: (code, ...args) =>
      send("POST", "/execute/sync", { script: `const find = ${find}; return (${code})(...arguments)`, args }),
    waitFor: (code, ...args) => waitUntil(() => page.evaluate(code, ...args), code),
    centreOf: (selector) =>
      page.waitFor((selector) => {
        if (!window.Reveal) find(selector).scrollIntoView({ block: "center", behavior: "instant" });
        const { x, y, width, height } = find(selector).getBoundingClientRect();
        return { x: x + width / 2, y: y + height / 2 };
      }, selector),
    hover: (point) => sendPointerActions(createMoveAction(point)),
    click: async (selector) => sendPointerActions(createMoveAction(await page.centreOf(selector)), down, up),
    drag: (from, to) =>
      sendPointerActions(
        createMoveAction(from),
        down,
        createMoveAction({ x: (from.x + to.x) / 2, y: to.y }),
        createMoveAction(to),
        up,
      ),
    press(key) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key }));
      return send("POST", "/actions", { actions: [{ type: "key", id: "keys", actions }] });
    },
    screenshot: async () => Buffer.from(await send("GET", "/screenshot"), "base64"),
  };
  return page;
}
