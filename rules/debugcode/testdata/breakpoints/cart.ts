export function total(ready: boolean): number {
  debugger; const sum = 1; // want: breakpoint
  if (ready) debugger; // want: breakpoint
  // eslint-disable-next-line no-debugger
  debugger;
  debugger; // want: breakpoint
  return sum;
}
