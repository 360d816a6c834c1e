//! Runs the `console` blocks of the README and the docs, and compares what they print.

#[test]
fn the_documented_commands_print_what_the_docs_show() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
