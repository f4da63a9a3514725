<template>
  <div :class="classes" v-html="html" @pointerdown="begin" @mousedown="ignoreSecond" @pointerup="end"
    @click="save" @keydown="strike"></div>
</template>

<script>
module.exports = {
  watch: {
    // The redraw makes every element anew, so the focus and the scrolling are carried over.
    html() {
      const all = (selector) => [...this.$el.querySelectorAll(selector)];
      const focused = document.activeElement;
      const alike = (each) => each.dataset.pick === focused.dataset.pick;
      const place = all("[data-pick], [data-save]").indexOf(focused);
      const among = all("[data-pick], [data-save]").filter(alike).indexOf(focused);
      const tops = all(".scroll").map((each) => each.scrollTop);
      this.$nextTick(() => {
        all(".scroll").forEach((each, n) => tops[n] && (each.scrollTop = tops[n]));
        if (place < 0) return;
        const stops = all("[data-pick], [data-save]");
        (stops.filter(alike)[among] || stops[Math.min(place, stops.length - 1)])?.focus({ preventScroll: true });
      });
    },
  },
  methods: {
    // Not on click: a picture that is redrawn between press and release never gets one.
    begin(event) {
      this.pressed = !event.button && [event.clientX, event.clientY, this.picked(event)];
    },
    // The second half of a double click would undo the first, or fall on what that has opened.
    ignoreSecond(event) {
      if (event.detail > 1) this.pressed = null;
    },
    end(event) {
      const [x, y, picked] = this.pressed || [];
      this.pressed = null;
      if (picked && Math.hypot(event.clientX - x, event.clientY - y) < 8) this.pick(picked);
    },
    strike(event) {
      const picked = ["Enter", " "].includes(event.key) && this.picked(event);
      if (!picked) return;
      event.preventDefault();
      if (!event.repeat) this.pick(picked);
    },
    picked(event) {
      const target = event.target.closest("[data-pick]");
      if (!target) return null;
      const box = target.getBoundingClientRect();
      const share = (part, whole) => Math.min(Math.max(part / whole || 0, 0), 1);
      return [
        target.dataset.pick,
        share(event.clientX - box.left, box.width),
        share(event.clientY - box.top, box.height),
      ];
    },
    save(event) {
      const format = event.target.dataset.save;
      if (format && event.detail < 2) window.dispatchEvent(new CustomEvent("save-chart", { detail: [event.target.closest("figure"), format] }));
    },
  },
};
</script>
