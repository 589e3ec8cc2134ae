/* eslint-disable no-console */
export function total(items) {
  console.log(items);
}
