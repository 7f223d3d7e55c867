fn main() {}

#[test]
fn opens() {}
