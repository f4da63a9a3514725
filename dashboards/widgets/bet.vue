<template>
  <form class="sizing buttons" @submit.prevent="submit">
    <input type="range" aria-label="Size of the bet" min="0" max="200" :value="position" @input="slide"
      @keydown.enter.prevent="submit" />
    <input v-model="text" type="text" inputmode="numeric" maxlength="24" :aria-label="offer.verb"
      :placeholder="written(offer.least)" :aria-invalid="String(!!text && !isLegal)" />
    <button type="submit" :aria-disabled="String(!isLegal)">{{ label }}</button>
  </form>
</template>

<script>
module.exports = {
  // The slider is logarithmic, since most bets are small beside the stack.
  data: () => ({ text: "" }),
  computed: {
    amount() {
      return /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(this.text) ? Number(this.text.replaceAll(",", "")) : NaN;
    },
    isLegal() {
      return this.amount >= this.offer.least && this.amount <= this.offer.most;
    },
    span() {
      return Math.log(this.offer.most / this.offer.least);
    },
    position() {
      return (200 * Math.log(this.amount / this.offer.least)) / this.span || 0;
    },
    label() {
      const { verb, least, most } = this.offer;
      return `${verb} ${this.isLegal ? this.written(this.amount) : `${this.written(least)}–${this.written(most)}`}`;
    },
  },
  watch: {
    "offer.turn"() {
      this.text = "";
      if (this.$el.contains(document.activeElement)) document.activeElement.blur(); // for the keys
    },
  },
  methods: {
    written(amount) {
      return amount.toLocaleString("en-US");
    },
    slide({ target }) {
      const step = Math.sign(target.value - this.position);
      const amount = Math.round(this.offer.least * Math.exp((this.span * target.value) / 200));
      this.text = this.written(amount === this.amount ? amount + step : amount);
    },
    submit() {
      if (this.text) this.place([this.offer.turn, this.text]);
    },
  },
};
</script>
