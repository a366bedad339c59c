export default {
  head: [["script", { src: "/standalone.js", defer: "" }]],
  vue: { template: { compilerOptions: { isCustomElement: (name) => name === "sliding-window" } } },
};
