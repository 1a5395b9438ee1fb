//! Generates the extension's view of the protocol.

use ts_rs::TypeVisitor;

use crate::calls::action::MAX_UPLOAD_BYTES;
use crate::calls::tabs::URL_PREFIX_CHARS;
use crate::calls::{self, declarations::Declarations};
use crate::keys::NAMED_KEYS;
use crate::{
    Cause, DEFAULT_BRIDGE_PORT, EXTENSION_ORIGIN, ErrorCode, MAX_MESSAGE_BYTES, PROTOCOL,
    secret_words,
};

/// The text of `extension/src/generated/protocol.ts`.
pub fn generate() -> String {
    let mut declarations = Declarations::default();
    declarations.visit::<ErrorCode>();
    declarations.visit::<Cause>();
    let browser = declarations.interface(
        "BrowserCalls",
        &[
            calls::tabs::declare,
            calls::projects::declare,
            calls::sessions::declare,
            calls::page::declare,
            calls::watch::declare,
        ],
    );
    let hub = declarations.interface(
        "HubCalls",
        &[
            calls::hub::declare,
            calls::dashboard::declare,
            calls::panel::declare,
            calls::notices::declare,
        ],
    );
    let types: Vec<String> = declarations.types.into_values().collect();
    format!(
        "// Generated from crates/protocol by `cargo xtask codegen`. Do not edit.\n\n\
         export const PROTOCOL: number = {PROTOCOL};\n\
         export const DEFAULT_BRIDGE_PORT: number = {DEFAULT_BRIDGE_PORT};\n\
         export const EXTENSION_ORIGIN: string = {EXTENSION_ORIGIN:?};\n\
         export const MAX_UPLOAD_BYTES: number = {MAX_UPLOAD_BYTES};\n\
         export const URL_PREFIX_CHARS: number = {URL_PREFIX_CHARS};\n\
         export const MAX_MESSAGE_BYTES: number = {MAX_MESSAGE_BYTES};\n\n\
         {browser}\n{hub}\n{}",
        types.join("\n")
    )
}

/// The text of `extension/src/generated/lists.ts`.
pub fn generate_lists() -> String {
    let list = |(name, words): (&str, &[&str])| {
        format!("export const {name}: string[] = {};\n\n", serde_json::json!(words))
    };
    let lists = [
        ("GUARDED_FIELD_WORDS", secret_words::GUARDED_FIELD_WORDS),
        ("GUARDED_FIELD_ENDINGS", secret_words::GUARDED_FIELD_ENDINGS),
        ("HARMLESS_PHRASES", secret_words::HARMLESS_PHRASES),
        ("SECRET_PARAMETER_ENDINGS", secret_words::SECRET_PARAMETER_ENDINGS),
        ("SECRET_PARAMETER_WORDS", secret_words::SECRET_PARAMETER_WORDS),
    ];
    let keys = NAMED_KEYS.iter().map(|(name, code, _)| format!("  {name}: {code},\n"));
    format!(
        "// Generated from crates/protocol by `cargo xtask codegen`. Do not edit.\n\n\
         {}export const KEY_CODES: Record<string, number> = {{\n{}}};\n",
        lists.map(list).concat(),
        keys.collect::<String>()
    )
}
