<template>
  <div class="deal">
    <div class="picture" v-html="moments[shown][0]"></div>
    <div class="telling">
      <div class="buttons steps">
        <button v-for="[label, icon, to] in steps" :key="label" type="button" :title="label" :aria-label="label"
          :aria-disabled="String(within(to) === shown)" @click="go(to)">
          <i :class="['mdi', 'mdi-' + icon]" aria-hidden="true"></i>
        </button>
        <button type="button" class="watch" @click="timer ? go(shown) : run()">
          <i :class="['mdi', timer ? 'mdi-pause' : 'mdi-play']" aria-hidden="true"></i>
          <span>{{ timer ? "Stop" : "Play back" }}</span>
        </button>
      </div>
      <div ref="log" class="moves">
        <div v-for="(moment, n) in moments" :key="n" :class="{ now: n === shown, later: n > shown }"
          @click="go(n)" v-html="moment[1]"></div>
      </div>
    </div>
  </div>
</template>

<script>
module.exports = {
  // `back` counts from the last moment, which is the one that a new hand opens at.
  data: () => ({ back: 0, timer: null }),
  computed: {
    last() {
      return this.moments.length - 1;
    },
    shown() {
      return this.within(this.last - this.back);
    },
    steps() {
      return [
        ["To the deal", "skip-backward", 0],
        ["Previous action (←)", "step-backward", this.shown - 1],
        ["Next action (→)", "step-forward", this.shown + 1],
        ["To the end", "skip-forward", this.last],
      ];
    },
  },
  watch: {
    moments(now, before) {
      if (String(now) !== String(before)) this.go(this.last);
    },
  },
  mounted() {
    window.addEventListener("keydown", this.strike);
    this.go(this.last);
  },
  beforeDestroy() {
    window.removeEventListener("keydown", this.strike);
    clearTimeout(this.timer);
  },
  methods: {
    within(place) {
      return Math.min(Math.max(place, 0), this.last);
    },
    go(place) {
      clearTimeout(this.timer);
      this.timer = null;
      this.back = this.last - this.within(place);
      this.$nextTick(() => {
        const log = this.$refs.log;
        const line = log?.children[this.shown];
        if (line) log.scrollTop = line.offsetTop + line.offsetHeight - log.clientHeight * 0.8;
      });
    },
    run() {
      this.go(this.back ? this.shown + 1 : 0);
      if (this.back) this.timer = setTimeout(this.run, 800);
    },
    strike(event) {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step && !event.altKey && !event.target.closest("input, select, textarea")) this.go(this.shown + step);
    },
  },
};
</script>
