fn main() {}

#[test]
fn opens() {
    panic!()
}
