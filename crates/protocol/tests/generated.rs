//! The extension's copy of the protocol follows the Rust types.

#[test]
fn typescript_is_up_to_date() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../extension/src/generated/protocol.ts");
    let fresh = agentic_tabs_protocol::typescript::generate();
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, &fresh)?;
    }
    assert!(std::fs::read_to_string(path)? == fresh, "run `cargo xtask codegen`");
    Ok(())
}
