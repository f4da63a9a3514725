<template>
  <div :class="classes" v-html="html" @pointerdown="choose" @keydown.enter="choose"></div>
</template>

<script>
module.exports = {
  methods: {
    // Not on click: a picture that is redrawn between press and release never gets one.
    choose(event) {
      const target = event.target.closest("[data-pick]");
      if (!target || event.button) return;
      const box = target.getBoundingClientRect();
      const share = (part, whole) => Math.min(Math.max(part / whole || 0, 0), 1);
      this.pick([
        target.dataset.pick,
        share(event.clientX - box.left, box.width),
        share(event.clientY - box.top, box.height),
      ]);
    },
  },
};
</script>
