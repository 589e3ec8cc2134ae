import { test as check } from "vitest";

describe.only("cart", () => { // want: focused-test
  check.only("sums", () => {}); // want: focused-test
  it.only.each([1])("counts", () => {}); // want: focused-test
  fit("rounds", () => {}); // want: focused-test
  query.only("name");
  model.fit("data", 1);
});
