<template>
  <span hidden></span>
</template>

<script>
module.exports = {
  watch: {
    file({ name, text }) {
      const link = document.createElement("a");
      link.download = name;
      link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    },
  },
};
</script>
