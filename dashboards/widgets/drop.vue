<template>
  <label :class="['drop', { over }]">
    <input type="file" multiple accept=".txt,.phh,.phhs,.zip" @change="take($event.target.files); $event.target.value = ''" />
    <i class="mdi mdi-upload" aria-hidden="true"></i>
    <span>{{ words }}</span>
  </label>
</template>

<script>
module.exports = {
  // The whole window takes a drop, since a browser would open one that missed in place of the page.
  data: () => ({ over: false }),
  mounted() {
    for (const name of ["dragover", "dragleave", "drop"]) window.addEventListener(name, this.drag);
  },
  beforeDestroy() {
    for (const name of ["dragover", "dragleave", "drop"]) window.removeEventListener(name, this.drag);
  },
  methods: {
    drag(event) {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      this.over = event.type === "dragover";
      if (event.type === "drop") this.take(event.dataTransfer.files);
    },
    async take([...files]) {
      if (!files.length) return;
      const size = files.reduce((sum, file) => sum + file.size, 0);
      if (files.length > this.most_files || size > this.most_bytes) return this.receive("too large");
      const read = (file) =>
        new Promise((resolve, reject) => {
          const reader = Object.assign(new FileReader(), { onerror: reject });
          reader.onload = () => resolve([file.name, reader.result.split(";base64,")[1] || ""]);
          reader.readAsDataURL(file);
        });
      this.receive(await Promise.all(files.map(read)).catch(() => "unreadable"));
    },
  },
};
</script>
