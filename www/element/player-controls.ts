import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { formatCount } from "../draw/format.js";
import type { en } from "./locales/en.js";
import type { Player } from "./player.js";

export const PLAYER_CONTROLS = ["play", "step", "scrub", "speed", "reset"];

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 256];

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  next: "M6 6v12l9-6zM17.5 6v12",
  previous: "M18 6v12l-9-6zM6.5 6v12",
  reset: "M5 4v5h5M5.5 9A7.2 7.2 0 1 1 5.3 14.5",
  embed: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  restore: "M9 5l-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-4",
  fullScreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  leaveFullScreen: "M4 9h5V4M15 4v5h5M20 15h-5v5M9 20v-5H4",
};

export function renderIcon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
}

/** A seek by the user stops playback. */
function pauseAndSeek(player: Player, step: number, animate = true): void {
  player.pause();
  player.seek(step, animate);
}

function togglePlayback(player: Player): void {
  if (player.playing || player.isFollowing) player.pause();
  else player.play();
}

/** Handles `key` and returns true if it is a player shortcut. */
export function handleKey(player: Player, key: string): boolean {
  const { step, first, last } = player;
  const target = { ArrowRight: step + 1, ArrowLeft: step - 1, Home: first, End: last }[key];
  if (key === "End" && player.isLive) player.follow();
  else if (target !== undefined) pauseAndSeek(player, target);
  else if (key === " ") togglePlayback(player);
  return target !== undefined || key === " ";
}

export function renderPlayerControls(
  player: Player,
  enabledControls: ReadonlySet<string>,
  messages: typeof en,
  setSpeed: (speed: string) => void,
): TemplateResult {
  const { step, first, last, speed, isLive, isFollowing } = player;
  // aria-disabled, unlike disabled, keeps the focus on a button that has just reached the end.
  const renderButton = (control: string, name: keyof typeof ICONS, onClick: () => void, isDisabled: boolean) =>
    enabledControls.has(control)
      ? html`<button part="button" class="square ${control === "play" ? "primary" : ""}" aria-label=${messages[name]}
          title=${messages[name]} aria-disabled=${isDisabled} @click=${onClick}>${renderIcon(name)}</button>`
      : nothing;
  const onScrub = (event: Event) => pauseAndSeek(player, (event.target as HTMLInputElement).valueAsNumber, false);
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  return html`
    ${renderButton("reset", "reset", () => pauseAndSeek(player, player.first, false), step === first)}
    ${renderButton("step", "previous", () => pauseAndSeek(player, player.step - 1), step === first)}
    ${renderButton("play", player.playing || isFollowing ? "pause" : "play", () => togglePlayback(player), first === last && !isLive)}
    ${renderButton("step", "next", () => pauseAndSeek(player, player.step + 1), step === last)}
    ${
      enabledControls.has("scrub")
        ? html`<span class="scrub">
            <input type="range" part="scrubber" aria-label=${messages.step} min=${first} max=${last}
              .value=${live(String(step))} @input=${onScrub} />
            <span class="position" .style=${`min-width:${isLive ? 8 : 2 * formatCount(last).length + 2}ch`}
              >${formatCount(step)}${isLive ? "" : ` / ${formatCount(last)}`}</span>
          </span>`
        : nothing
    }
    ${
      isLive
        ? html`<button part="live" class="follow" title=${messages.follow} aria-pressed=${isFollowing}
            @click=${() => player.follow()}>${messages.live}</button>`
        : nothing
    }
    ${
      enabledControls.has("speed")
        ? html`<select aria-label=${messages.speed} title=${messages.speed}
            @change=${(event: Event) => setSpeed((event.target as HTMLSelectElement).value)}>
            ${speeds.map((value) => html`<option value=${value} .selected=${live(value === speed)}>${value}×</option>`)}
          </select>`
        : nothing
    }`;
}
