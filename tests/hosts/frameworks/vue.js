import { createApp } from "vue/dist/vue.esm-bundler.js";
import "sliding-window-lab/element";

const app = createApp({
  data: () => ({ isWide: false, step: 0 }),
  template: `
    <sliding-window :panels="isWide ? undefined : 'stream'" :window-width="isWide ? 4 : 2" :values="[3, 1, 4, 1, 5, 9]"
      step="4" last-step="5" :noEmbed.prop="!isWide" :loop="isWide" @step="step = $event.detail.step" />
    <button @click="isWide = true">Widen</button>
    <output>{{ step }}</output>`,
});
app.config.compilerOptions.isCustomElement = (name) => name === "sliding-window";
app.mount("main");
