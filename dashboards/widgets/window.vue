<template>
  <span hidden></span>
</template>

<script>
module.exports = {
  // Keeps the browser's address as the server has it, and tells the server of Back and Forward.
  data: () => ({ visits: 0, entries: 0, timer: null, due: null }),
  mounted() {
    this.visits = this.address.visits;
    this.entries = this.address.entries;
    window.addEventListener("popstate", () => {
      this.due = null;
      this.visit([location.search.slice(1), ++this.visits]);
    });
    window.addEventListener("resize", this.measure);
    window.addEventListener("focus", this.measure); // A user's file may have been edited meanwhile.
    this.measure();
    this.write();
  },
  watch: {
    address() {
      const { query, entries, visits } = this.address;
      if (!this.timer || entries !== this.entries) this.write();
      else if (visits >= this.visits) this.due = query;
    },
    // What is to be shown may take some frames to be drawn.
    async revealed([name]) {
      for (let tries = 0; tries < 40; tries++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        const element = document.querySelector(`.pokerlab .${name}`);
        if (element) return element.scrollIntoView({ block: "nearest" });
      }
    },
  },
  methods: {
    write() {
      const { query, entries, visits } = this.address;
      clearTimeout(this.timer);
      this.timer = null;
      const isNew = entries !== this.entries;
      this.entries = entries;
      // Back is to return to the last thing that was on the screen, even if that was not written yet.
      if (isNew && this.due) history.replaceState(null, "", `?${this.due}`);
      this.due = null;
      if (query === null || visits < this.visits || `?${query}` === location.search) return;
      history[isNew ? "pushState" : "replaceState"](null, "", `?${query}`);
      this.timer = setTimeout(this.write, 150); // Browsers ignore a page that does it too often.
    },
    measure() {
      const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
      const main = document.querySelector(".pokerlab .main");
      if (main) this.resize(Math.round((main.offsetWidth / rem - 3.8) * 14));
    },
  },
};
</script>
