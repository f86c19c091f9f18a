#[test]
#[ignore = "needs ../shared"]
fn every_vector_of_the_sample_passes() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/z80/single-step.jsonl");
    let text = std::fs::read_to_string(path).expect(path);
    text.lines().for_each(|line| super::vectors::check(&serde_json::from_str(line).unwrap()));
    assert_eq!(text.lines().count(), 9753);
}
