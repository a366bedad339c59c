import { once } from "node:events";
import { createServer } from "node:http";

/** A loopback server that records the path of every request, WebSocket handshakes included. */
export async function startRecordingServer(t) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { "access-control-allow-origin": "*", "content-type": "text/javascript" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, paths };
}

/** Code that tries the page, its storage and the server at `url`, and then throws a list of what it reached. */
export function buildIsolationProbe(url) {
  return `const attempts = {
    document: () => document.title,
    localStorage: () => localStorage.length,
    indexedDB: () => indexedDB.open("probe"),
    xhr: () => { const request = new XMLHttpRequest(); request.open("GET", "${url}/xhr", false); request.send(); },
    importScripts: () => importScripts("${url}/script"),
  };
  const reached = Object.keys(attempts).filter((name) => { try { attempts[name](); return true; } catch {} });
  Promise.allSettled([
    fetch("${url}/fetch", { mode: "no-cors" }),
    import("${url}/module"),
    new Promise((resolve, reject) => Object.assign(new WebSocket("${url.replace("http", "ws")}/socket"), { onopen: resolve, onerror: reject })),
  ]).then((results) => {
    const resolvedCount = results.filter(({ status }) => status === "fulfilled").length;
    setTimeout(() => { throw new Error(JSON.stringify({ origin, reached, resolvedCount })); });
  });
  // The run ends at the first reply, so this holds replies back until the error above is thrown.
  postMessage = () => {};
  function push() {}`;
}

export const ISOLATED_MESSAGE = 'Error: {"origin":"null","reached":[],"resolvedCount":0}';
