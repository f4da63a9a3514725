<template>
  <div :class="['buttons', classes]">
    <span v-if="title" class="buttons-title">{{ title }}</span>
    <button
      v-for="(button, index) in buttons"
      :key="index"
      type="button"
      :class="{ primary: button.primary }"
      :aria-disabled="String(!button.enabled)"
      :aria-pressed="button.chosen === null ? null : String(button.chosen)"
      :title="button.hint"
      @click="click(button, $event)"
      @keydown.enter="$event.repeat && !button.repeats && $event.preventDefault()"
    >
      <i v-if="button.icon" :class="['mdi', 'mdi-' + button.icon]" aria-hidden="true"></i>
      <span>{{ button.label }}</span>
    </button>
  </div>
</template>

<script>
module.exports = {
  methods: {
    // A button that is off keeps the focus, which `disabled` would take from it. The second half
    // of a double click is only for a button that repeats, and had the first half too.
    click({ label, enabled, repeats, asks }, event) {
      if (!enabled || (event.detail > 1 && !(repeats && label === this.last))) return;
      const turn = this.turn;
      this.last = label;
      if (!asks || window.confirm(asks)) this.press([label, turn]);
    },
  },
};
</script>
