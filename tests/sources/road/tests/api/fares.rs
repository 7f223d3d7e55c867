#[test]
fn shuts() {}
