<template>
  <div :class="['buttons', classes]">
    <span v-if="title" class="buttons-title">{{ title }}</span>
    <button
      v-for="(button, index) in buttons"
      :key="index"
      type="button"
      :class="{ primary: button.primary }"
      :disabled="!button.enabled"
      :aria-pressed="button.chosen === null ? null : String(button.chosen)"
      :title="button.hint"
      @click="press(button.label)"
    >
      <i v-if="button.icon" :class="['mdi', 'mdi-' + button.icon]" aria-hidden="true"></i>
      <span>{{ button.label }}</span>
    </button>
  </div>
</template>
