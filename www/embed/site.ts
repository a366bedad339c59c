import type { EmbedRequest } from "../element/embed-request.js";

/** Sets `site` on each `embed` event to this page's URL, beside which the scripts and embed.html are served. */
export function provideSiteUrl(): void {
  document.addEventListener("embed", (event) => {
    (event as CustomEvent<EmbedRequest>).detail.site = location.href;
  });
}
