<template><p>debugger</p></template>
<script setup>
debugger // want: breakpoint
</script>
