//! The registry keys that lead a browser on Windows to a native host's manifest.

use std::path::Path;

use winreg::HKCU;

use super::Browser;
use crate::Error;

pub(crate) fn point_at_manifest(browser: &Browser) -> Result<(), Error> {
    let Some(key) = &browser.registry_key else { return Ok(()) };
    HKCU.create_subkey(key)
        .and_then(|(key, _)| key.set_value("", &browser.manifest.as_os_str()))
        .map_err(Error::io("write the registry key", Path::new(key)))
}

/// Browsers may share a key, so it need not name this one's manifest.
pub(crate) fn names_a_manifest(browser: &Browser) -> bool {
    browser.registry_key.iter().all(|key| {
        let path = HKCU.open_subkey(key).and_then(|key| key.get_value::<String, _>(""));
        path.is_ok_and(|path| Path::new(&path).exists())
    })
}

pub(crate) fn remove(browser: &Browser) {
    browser.registry_key.iter().for_each(|key| drop(HKCU.delete_subkey(key)));
}
