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
      if (event.target.closest("input, select, textarea") || !this.wanted.includes(key)) return;
      event.preventDefault();
      this.press(key);
    },
  },
};
</script>
