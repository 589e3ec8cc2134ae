export function total(items) {
  console.log(items); // want: print
  console.error(items);
}
export function greet(console) { console.log("ready"); }
