<template>
  <div :class="['form', classes]">
    <div v-for="c in controls" :key="c.key" :class="['control', c.shape, { wrong: c.error && c.key in typed }]"
      :data-key="c.key">
      <h3 v-if="c.shape === 'group'">{{ c.label }}</h3>
      <label v-else :title="c.hint">
        <span class="caption-text">
          <i v-if="c.colour" class="dot" :style="{ background: c.colour }"></i>{{ c.label }}
        </span>
        <input v-if="c.shape === 'switch'" type="checkbox" role="switch" :checked="shown(c) === 'true'"
          @click="$event.detail > 1 && $event.preventDefault()" @change="send(c, String($event.target.checked))" />
        <select v-else-if="c.choices.length" :value="shown(c)" :aria-label="c.label"
          @keydown="keepChoice" @change="send(c, $event.target.value)">
          <option v-for="choice in c.choices" :key="choice" :value="choice" :selected="choice === shown(c)">
            {{ choice }}
          </option>
        </select>
        <textarea v-else-if="c.shape === 'long'" spellcheck="false" maxlength="2000" :value="shown(c)"
          @input="type(c, $event)" @keydown.enter.prevent="enter(c)" @blur="leave(c)"></textarea>
        <input v-else type="text" spellcheck="false" maxlength="2000" :value="shown(c)"
          @input="type(c, $event)" @keydown.enter="enter(c)" @blur="leave(c)" />
      </label>
      <input v-if="c.slider" type="range" :min="c.slider.low" :max="c.slider.high" :step="c.slider.step"
        :value="Number.isFinite(+shown(c)) ? shown(c) : c.slider.value" :aria-label="c.label + ', as a slider'"
        @input="type(c, $event)" @change="leave(c)" @blur="leave(c)" />
      <button v-if="c.button" type="button" class="beside" :title="c.button.label" :aria-label="c.button.label"
        @click="$event.detail > 1 || press(c.key)" @keydown.enter="$event.repeat && $event.preventDefault()">
        <i :class="['mdi', 'mdi-' + c.button.icon]" aria-hidden="true"></i>
      </button>
      <p v-if="c.error" class="error-text" role="alert">{{ c.error }} Nothing was changed.</p>
    </div>
  </div>
</template>

<script>
module.exports = {
  // A box shows the value in force, except while its text is being typed, is on its way to the
  // server, or was refused and still has the cursor in it to be put right.
  data: () => ({ typed: {}, sent: {}, edits: 0, unsent: null, focused: null }),
  watch: {
    // If the control with the focus goes, the one that takes its place gets it.
    controls() {
      const boxes = () => [...this.$el.querySelectorAll("label :is(input, select, textarea)")];
      const row = document.activeElement.closest(".control");
      const place = boxes().findIndex((box) => row?.contains(box));
      this.$nextTick(() => {
        if (place >= 0 && document.activeElement === document.body) boxes()[Math.min(place, boxes().length - 1)]?.focus();
      });
    },
    answered(edit) {
      this.$nextTick(() => {
        for (const [key, number] of Object.entries(this.sent)) {
          if (number > edit) continue;
          delete this.sent[key];
          const isRefused = this.controls.some((each) => each.key === key && each.error);
          if (key !== this.unsent && !(isRefused && key === this.focused)) this.$delete(this.typed, key);
        }
      });
    },
  },
  methods: {
    shown(control) {
      return control.key in this.typed ? this.typed[control.key] : control.text;
    },
    type(control, event) {
      this.unsent = this.focused = control.key;
      this.$set(this.typed, control.key, event.target.value);
    },
    enter(control) {
      if (this.unsent !== control.key) return;
      this.unsent = null;
      this.send(control, this.typed[control.key]);
    },
    leave(control) {
      this.enter(control);
      this.focused = null;
      if (!(control.key in this.sent)) this.$delete(this.typed, control.key);
    },
    // On a closed list, a browser would choose at once with each arrow or letter. Here an arrow
    // opens the list, and a letter is left to the page.
    keepChoice(event) {
      if (CSS.supports("selector(:open)") && event.target.matches(":open")) return;
      const moves = /^(Arrow.*|Page.*|Home|End)$/.test(event.key);
      if (event.ctrlKey || event.metaKey || event.altKey || !(moves || /^\S$/u.test(event.key))) return;
      event.preventDefault();
      if (moves) event.target.showPicker?.();
    },
    send(control, text) {
      this.$set(this.typed, control.key, text);
      this.edits = Math.max(this.edits, this.answered) + 1;
      this.sent[control.key] = this.edits;
      this.edit([control.key, text, this.edits]);
    },
  },
};
</script>
