import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const BROWSERS = {
  chromium: {
    variable: "CHROMIUM",
    // The headless shell opens a page in half the time.
    commands: ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    paths: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
    debianPackage: "chromium-headless-shell",
  },
  firefox: {
    variable: "FIREFOX",
    commands: ["firefox-esr", "firefox"],
    paths: ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:\\Program Files\\Mozilla Firefox\\firefox.exe"],
    debianPackage: "firefox-esr",
  },
};

/** The path of a browser, or an exit with a message that says what to install. */
export function findBrowser(name) {
  const { variable, commands, paths, debianPackage } = BROWSERS[name];
  const pathCandidates = commands.flatMap((file) =>
    process.env.PATH.split(delimiter).map((directory) => join(directory, file)),
  );
  const candidates = process.env[variable] ? [process.env[variable]] : [...pathCandidates, ...paths];
  const executablePath = candidates.find(existsSync);
  if (executablePath) return executablePath;
  console.error(
    `The tests need ${name}. Install it (on Debian: sudo apt-get install ${debianPackage}), or set ${variable} to its path.`,
  );
  process.exit(1);
}
