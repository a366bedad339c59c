import type { SVGStyle } from "../draw/svg.js";

/** Calls `task` with the colours and fonts that apply inside `frame`, which include the page's overrides. */
export function withPageStyle<Result>(frame: Element, theme: string | undefined, task: (style: SVGStyle) => Result) {
  const probe = frame.appendChild(document.createElement("div"));
  probe.hidden = true;
  probe.className = "mono";
  if (theme) probe.dataset.scheme = theme;
  const probeStyle = getComputedStyle(probe);
  const colors: Record<string, string> = {};
  const readColor = (name: string) => {
    probe.style.color = `var(--_${name})`;
    return probeStyle.color;
  };
  try {
    return task({
      getColor: (name) => (colors[name] ??= readColor(name)),
      fontFamily: getComputedStyle(frame).fontFamily,
      monoFontFamily: probeStyle.fontFamily,
    });
  } finally {
    probe.remove();
  }
}
