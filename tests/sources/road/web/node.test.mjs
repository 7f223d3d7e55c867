import { describe, it, test } from "node:test";

class Gate {}

describe("gate", () => {
  it("opens", () => {});
  describe("at night", () => {
    it("opens", () => { throw new Error("shut"); });
  });
});
describe(Gate.name, () => {
  it("has a name", () => {});
});
test("toll", async (t) => {
  await t.test("is paid", () => {});
  await t.test("on Windows", (t) => t.skip());
});
test("bridge", async (t) => {
  await t.test("rises", () => {});
  throw new Error("stuck");
});
test("ferry", async (t) => {
  await t.test("sinks", () => { throw new Error("leak"); });
});
test("tunnel", async (t) => {
  await t.test("is lit", () => {});
  t.skip();
});
