<template>
  <div :class="['form', classes]">
    <div v-for="c in controls" :key="c.key" :class="['control', c.shape, { wrong: c.error }]" :data-key="c.key">
      <h3 v-if="c.shape === 'group'">{{ c.label }}</h3>
      <label v-else :title="c.hint">
        <span class="caption-text">
          <i v-if="c.colour" class="dot" :style="{ background: c.colour }"></i>{{ c.label }}
        </span>
        <input v-if="c.shape === 'switch'" type="checkbox" role="switch" :checked="shown(c) === 'true'"
          @change="send(c, String($event.target.checked))" />
        <select v-else-if="c.choices.length" :value="shown(c)" :aria-label="c.label"
          @change="send(c, $event.target.value)">
          <option v-for="choice in c.choices" :key="choice" :value="choice">{{ choice }}</option>
        </select>
        <textarea v-else-if="c.shape === 'long'" spellcheck="false" maxlength="2000" :value="shown(c)"
          :aria-invalid="!!c.error" @input="$set(typed, c.key, $event.target.value)"
          @keydown.enter.prevent="$event.target.blur()" @change="send(c, $event.target.value)"></textarea>
        <input v-else type="text" spellcheck="false" maxlength="2000" :value="shown(c)" :aria-invalid="!!c.error"
          @input="$set(typed, c.key, $event.target.value)" @change="send(c, $event.target.value)" />
      </label>
      <button v-if="c.button" type="button" class="beside" :title="c.button.label" :aria-label="c.button.label"
        @click="press(c.key)">
        <i :class="['mdi', 'mdi-' + c.button.icon]" aria-hidden="true"></i>
      </button>
      <p v-if="c.error" class="error-text" role="alert">{{ c.error }}</p>
    </div>
  </div>
</template>

<script>
module.exports = {
  // What is being typed stays until the server has answered it, however often the page is redrawn.
  data: () => ({ typed: {}, sent: {}, edits: 0 }),
  watch: {
    answered(edit) {
      for (const [key, [number, text]] of Object.entries(this.sent)) {
        if (number > edit) continue;
        if (this.typed[key] === text) this.$delete(this.typed, key);
        delete this.sent[key];
      }
    },
  },
  methods: {
    shown(control) {
      return control.key in this.typed ? this.typed[control.key] : control.text;
    },
    send(control, text) {
      this.edits = Math.max(this.edits, this.answered) + 1;
      this.$set(this.typed, control.key, text);
      this.sent[control.key] = [this.edits, text];
      this.edit([control.key, text, this.edits]);
    },
  },
};
</script>
