class Gate {}

describe(Gate.name, () => {
  it("opens", () => {});
  it.each([1, 2])("is 100%% of %i", () => {});
  it.each([{ size: "car" }, { size: "bus" }])("lets a $size pass", () => {});
});
describe.each(["north", "south"])("%s lane", (lane) => {
  test("is free", () => {});
  test("is paved", () => { if (lane === "south") throw new Error("mud"); });
});
test.each`
  hour | toll
  ${1} | ${2}
  ${3} | ${4}
`("costs $toll", () => {});
