//! Registering the native-messaging host.

use std::fs;

use agentic_tabs_clients::{Browser, Error, Folders, NativeHost, Platform, Registration};
use serde_json::Value;

const ID: &str = "abcdefghijklmnopabcdefghijklmnop";

#[test]
fn only_browsers_that_have_run_are_found() {
    let home = tempfile::tempdir().unwrap();
    let support = "Library/Application Support";
    let brave = format!("{support}/BraveSoftware/Brave-Browser");
    for folder in [".config/chromium", ".config/microsoft-edge", &brave] {
        fs::create_dir_all(home.path().join(folder)).unwrap();
    }
    let found = |platform| Browser::detect(&Folders::new(platform, home.path()));
    let browser = |name, folder: &str| Browser {
        name,
        manifest: home.path().join(folder).join("NativeMessagingHosts/agentic_tabs.host.json"),
        registry_key: None,
    };
    assert_eq!(
        found(Platform::Linux),
        [browser("Chromium", ".config/chromium"), browser("Edge", ".config/microsoft-edge")]
    );
    assert_eq!(
        found(Platform::MacOs),
        [browser("Brave", &brave), browser("Brave", &format!("{support}/Google/Chrome"))]
    );
    assert_eq!(found(Platform::Windows), []);
    fs::create_dir_all(home.path().join("AppData/Local/Microsoft/Edge/User Data")).unwrap();
    let key = r"Software\Microsoft\Edge\NativeMessagingHosts\agentic_tabs.host";
    let edge = browser("Edge", "AppData/Local/Microsoft/Edge/User Data");
    assert_eq!(found(Platform::Windows), [Browser { registry_key: Some(key.into()), ..edge }]);
}

#[test]
fn a_manifest_is_written_checked_mended_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let browser = Browser::at(&folder.path().join("profile"));
    let program = folder.path().join("agentic-tabs");
    let host = NativeHost::new(&program, &[&format!("chrome-extension://{ID}")]).unwrap();
    assert_eq!(host.check(&browser).unwrap(), Registration::Missing);

    assert!(host.register(&browser).unwrap().changed);
    assert!(!host.register(&browser).unwrap().changed);
    let manifest: Value = serde_json::from_slice(&fs::read(&browser.manifest).unwrap()).unwrap();
    assert_eq!(manifest["name"], "agentic_tabs.host");
    assert_eq!(manifest["path"], program.to_str().unwrap());
    assert_eq!(manifest["allowed_origins"][0], format!("chrome-extension://{ID}/"));

    let moved = NativeHost::new(&folder.path().join("moved"), &[ID]).unwrap();
    assert_eq!(moved.check(&browser).unwrap(), Registration::Outdated);
    fs::write(&browser.manifest, "{ damaged").unwrap();
    moved.register(&browser).unwrap();
    assert_eq!(moved.check(&browser).unwrap(), Registration::Current);

    assert!(NativeHost::unregister(&browser).unwrap().changed);
    assert!(!NativeHost::unregister(&browser).unwrap().changed);
    assert!(!browser.manifest.exists());
}

#[test]
fn what_a_browser_would_ignore_is_refused() {
    assert!(matches!(NativeHost::new("tabs".as_ref(), &[ID]), Err(Error::RelativePath(_))));
    for origin in ["chrome-extension://*/", "https://example.com/", &ID.to_uppercase()] {
        let host = NativeHost::new(&std::env::temp_dir(), &[origin]);
        assert!(matches!(host, Err(Error::InvalidOrigin(_))), "{origin}");
    }
}
