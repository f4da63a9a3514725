<template>
  <span hidden></span>
</template>

<script>
module.exports = {
  // Tells the server of the keys that it asks for, unless they are typed into a control.
  mounted() {
    window.addEventListener("keydown", this.listen);
  },
  beforeDestroy() {
    window.removeEventListener("keydown", this.listen);
  },
  methods: {
    listen(event) {
      const key = event.key.toLowerCase();
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      // A list, a switch or a slider has no use for letters, but it has for the other keys.
      const takers = /^\w$/.test(key) ? "input[type=text], textarea" : "input, select, textarea";
      if (event.target.closest(takers) || !this.wanted.includes(key)) return;
      event.preventDefault();
      this.press([key, this.turn]);
    },
  },
};
</script>
