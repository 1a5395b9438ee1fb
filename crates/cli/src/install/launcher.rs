//! The script that a browser runs as our native host, since it passes nothing of ours.

use std::path::{Path, PathBuf};

use agentic_tabs_clients::Platform;

pub(super) fn path(platform: Platform, home: &Path) -> PathBuf {
    home.join(if platform == Platform::Windows { "native-host.cmd" } else { "native-host.sh" })
}

pub(super) fn script(platform: Platform, program: &Path, variables: &[(String, String)]) -> String {
    match platform {
        Platform::Windows => batch(program, variables),
        Platform::Linux | Platform::MacOs => shell(program, variables),
    }
}

fn shell(program: &Path, variables: &[(String, String)]) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let export = |(name, value): &(String, String)| format!("export {name}={}\n", quoted(value));
    let exports: String = variables.iter().map(export).collect();
    let program = quoted(&program.to_string_lossy());
    format!("#!/bin/sh\n{exports}exec {program} native-host -- \"$@\"\n")
}

/// A batch file is read in the local code page, so it names no folder but its own, as `%~dp0`.
fn batch(program: &Path, variables: &[(String, String)]) -> String {
    let set = |(name, value): &(String, String)| {
        let value = if name.ends_with("_HOME") { "%~dp0." } else { value };
        format!("set \"{name}={value}\"\r\n")
    };
    let settings: String = variables.iter().map(set).collect();
    let name = program.file_name().unwrap_or_default().display();
    format!("@echo off\r\n{settings}\"%~dp0bin\\{name}\" native-host -- %*\r\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_awkward_folder_name_reaches_the_program_on_each_system() {
        let variables = [("AGENTIC_TABS_HOME", "/Zoë's 100%"), ("AGENTIC_TABS_HTTP_PORT", "9")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        let on = |platform| script(platform, Path::new("/Zoë's 100%/bin/tabs.exe"), &variables);
        assert!(on(Platform::MacOs).contains(r"export AGENTIC_TABS_HOME='/Zoë'\''s 100%'"));
        assert_eq!(on(Platform::MacOs), on(Platform::Linux));
        assert_eq!(
            on(Platform::Windows).lines().collect::<Vec<_>>(),
            [
                "@echo off",
                r#"set "AGENTIC_TABS_HOME=%~dp0.""#,
                r#"set "AGENTIC_TABS_HTTP_PORT=9""#,
                r#""%~dp0bin\tabs.exe" native-host -- %*"#
            ]
        );
    }
}
