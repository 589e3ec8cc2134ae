<script>
  debugger; // want: breakpoint
</script>
<p>debugger</p>
