<template>
  <span hidden></span>
</template>

<script>
module.exports = {
  mounted() {
    window.addEventListener("save-chart", ({ detail }) => this.saveChart(...detail));
  },
  watch: {
    file({ name, text }) {
      this.save(name, new Blob([text], { type: "application/octet-stream" }));
    },
  },
  methods: {
    save(name, blob) {
      const link = document.createElement("a");
      link.download = name;
      link.href = URL.createObjectURL(blob);
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    },
    async saveChart(figure, format) {
      const chart = figure.querySelector("svg");
      const name = chart.getAttribute("aria-label").toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
      const text = new XMLSerializer().serializeToString(this.standalone(chart));
      const blob = new Blob([text], { type: "image/svg+xml" });
      if (format === "svg") return this.save(`${name}.svg`, blob);
      const image = new Image();
      image.src = URL.createObjectURL(blob);
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
      canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
      URL.revokeObjectURL(image.src);
      canvas.toBlob((png) => this.save(`${name}.png`, png));
    },
    // The chart with the page's styles written in, its card's title and legend above it, and the
    // settings that made it below.
    standalone(chart) {
      const styles = `fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray stroke-linejoin opacity
        font-size font-weight paint-order image-rendering white-space`.split(/\s+/);
      const copy = chart.cloneNode(true);
      const copies = copy.querySelectorAll("*");
      chart.querySelectorAll("*").forEach((each, n) => {
        const computed = getComputedStyle(each);
        for (const style of styles) copies[n].style.setProperty(style, computed.getPropertyValue(style));
      });
      copy.querySelectorAll(".click-area, .chosen-point").forEach((each) => each.remove());

      const { width, height } = chart.viewBox.baseVal;
      const add = (parent, name, attributes, words = "") => {
        const made = document.createElementNS(chart.namespaceURI, name);
        for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
        made.textContent = words;
        return parent ? parent.appendChild(made) : made;
      };
      const file = add(null, "svg", { "font-family": "Arial, Helvetica, sans-serif" });
      add(file, "rect", { width: "100%", height: "100%", fill: "#fff" });
      const ruler = document.createElement("canvas").getContext("2d");
      let y = 8;
      const lines = (items, size, fill) => {
        ruler.font = `${size}px Arial`;
        let x = Infinity;
        for (const { words, mark } of items) {
          const inset = mark ? 22 : 0;
          const length = inset + ruler.measureText(words).width;
          if (x + length > width + 12) [x, y] = [12, y + 1.5 * size];
          if (mark) add(file, "path", { d: `M${x} ${y - size / 3}h17`, ...mark });
          add(file, "text", { x: x + inset, y, "font-size": size, fill }, words);
          x += length + size;
        }
      };
      const markOf = (sign) => {
        const { color, backgroundColor, opacity } = getComputedStyle(sign);
        return {
          stroke: sign.matches(".dot") ? backgroundColor : color,
          "stroke-width": sign.matches(".thin") ? 1.1 : sign.matches(".solid, .dashed") ? 2.5 : 9,
          "stroke-dasharray": sign.matches(".dashed") ? "5 4" : "none",
          opacity,
        };
      };
      const card = chart.closest(".card");
      lines([{ words: (card.querySelector("h2")?.textContent || chart.getAttribute("aria-label")) }], 15, "#1f2933");
      const keys = [...card.querySelectorAll(".kind")].filter((each) => each.querySelector("i"));
      const distinct = new Map(keys.map((each) => [each.textContent, markOf(each.querySelector("i"))]));
      lines([...distinct].map(([words, mark]) => ({ words, mark })), 12, "#1f2933");
      add(file, "g", { transform: `translate(12 ${y + 10})` }).append(...copy.childNodes);
      y += height + 14;
      const sentences = (selector, root) => [...root.querySelectorAll(selector)].map((each) => ({ words: each.textContent }));
      lines(sentences(".printed", card), 10, "#5b6775");
      lines(sentences("span", card.querySelector(".made-with") || document.querySelector(".made-by")), 9, "#5b6775");
      for (const [key, value] of Object.entries({ width: width + 24, height: Math.ceil(y + 12) })) file.setAttribute(key, value);
      file.setAttribute("viewBox", `0 0 ${width + 24} ${Math.ceil(y + 12)}`);
      return file;
    },
  },
};
</script>
