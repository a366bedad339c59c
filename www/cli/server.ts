import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** Serves `directory` on the loopback interface. A `port` of 0 picks a free port. */
export function serve(directory: string, port = 0): Promise<{ server: Server; url: string }> {
  const server = createServer(sirv(directory, { dev: true }));
  return new Promise((resolve, reject) => {
    server.once("error", reject);
    server.listen(port, "127.0.0.1", () =>
      resolve({ server, url: `http://localhost:${(server.address() as AddressInfo).port}/` }),
    );
  });
}
