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
    // of a double click is not for the button that has taken the first one's place.
    click({ label, enabled }, event) {
      if (!enabled || (event.detail > 1 && label !== this.last)) return;
      this.last = label;
      this.press(label);
    },
  },
};
</script>
