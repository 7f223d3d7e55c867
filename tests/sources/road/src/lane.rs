#[cfg(test)]
mod tests {
    #[test]
    fn opens() {}
}
