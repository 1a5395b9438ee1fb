//! A disposable Chromium with the product's extension and the probe.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use agentic_tabs_protocol::EXTENSION_ORIGIN;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::devtools::DevTools;
use crate::{PATIENCE, Page, Tab, Window, eventually};

const FLAGS: &[&str] = &[
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--remote-debugging-port=0",
    "--use-mock-keychain",
    "--window-size=1280,800",
];

/// Where the browser draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// Nowhere.
    Headless,
    /// On an Xvfb of its own; on the desktop where there is no X.
    Headed,
    /// On the person's display.
    Desktop,
}

/// How to start a browser.
#[derive(Clone, Debug)]
pub struct Launch {
    /// Where it draws.
    pub screen: Screen,
    /// Its user data folder.
    pub profile: PathBuf,
    /// The product's unpacked extension.
    pub extension: PathBuf,
    /// The port that `*.test` leads to.
    pub fixtures_port: u16,
    /// More flags.
    pub flags: Vec<String>,
}

/// The running browser. It is killed when this is dropped.
pub struct Chromium {
    /// How it was started.
    pub launch: Launch,
    probe: Page,
    devtools: DevTools,
    process: Child,
    xvfb: Option<(Child, String)>,
}

impl Chromium {
    /// Starts the browser, and waits for the probe.
    pub async fn start(launch: Launch) -> Result<Self> {
        let Launch { screen, profile, extension, fixtures_port, flags } = &launch;
        prepare(profile)?;
        let mut command = Command::new(browser_program()?);
        let probe = Path::new(env!("CARGO_MANIFEST_DIR")).join("probe");
        let rules = format!(
            "MAP *.test:80 127.0.0.1:{fixtures_port}, MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        );
        command
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.display()))
            .arg(format!("--host-resolver-rules={rules}"));
        command
            .arg(format!("--load-extension={},{}", extension.display(), probe.display()))
            .args(flags);
        command.args(is_root().then_some("--no-sandbox"));
        command.args(
            (*screen == Screen::Headless)
                .then_some(["--headless", "--screen-info={1600x1000}"])
                .into_iter()
                .flatten(),
        );
        let xvfb = if *screen == Screen::Headed && cfg!(target_os = "linux") {
            Some(start_xvfb().await?)
        } else {
            None
        };
        if let Some((_, display)) = &xvfb {
            command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        }
        // Crash reports and caches would otherwise go to the person's own folders.
        command.envs(
            ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"]
                .map(|name| (name, profile.join("xdg"))),
        );
        if *screen != Screen::Desktop && cfg!(target_os = "linux") {
            command.env("HOME", profile);
        }
        let log = profile.join("chromium.log");
        command
            .arg("about:blank")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?);
        let mut process = command.kill_on_drop(true).spawn().context("Chromium did not start")?;

        let address = async || {
            let exited = process.try_wait()?.map(|_| None);
            let text = fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
            Ok(exited.or(text
                .split_once('\n')
                .map(|(port, path)| Some(format!("ws://127.0.0.1:{port}{}", path.trim())))))
        };
        let address = eventually("Chromium to start", address).await?;
        let address = address.with_context(|| {
            format!("Chromium exited:\n{}", fs::read_to_string(&log).unwrap_or_default())
        })?;
        let devtools = DevTools::connect(&address).await?;
        let probe = devtools
            .target("/probe.js")
            .await
            .context("use Chromium: branded Chrome ignores --load-extension")?;
        let probe = devtools.attach(probe).await?;
        probe.until("globalThis.strip && (await strip()).length > 0").await?;
        Ok(Self { launch, probe, devtools, process, xvfb })
    }

    /// Runs the body of an async function in the probe, which has `chrome.tabs` and `probe.js`.
    pub async fn probe(&self, body: &str) -> Result<Value> {
        self.probe.eval(body).await
    }

    /// The normal windows, as the browser itself reports them.
    pub async fn strip(&self) -> Result<Vec<Window>> {
        Ok(serde_json::from_value(self.probe("return strip()").await?)?)
    }

    /// Replaces every window with these.
    pub async fn build(&self, windows: &[Vec<Tab>]) -> Result<()> {
        self.probe(&format!("await build({})", json!(windows))).await.map(drop)
    }

    /// Attaches to the page or worker whose URL ends with `suffix`.
    pub async fn attach(&self, suffix: &str) -> Result<Page> {
        self.devtools.attach(self.devtools.target(suffix).await?).await
    }

    /// Attaches to every page whose URL ends with `suffix`.
    pub async fn attach_all(&self, suffix: &str) -> Result<Vec<Page>> {
        let mut pages = Vec::new();
        for target in self.devtools.targets(suffix).await? {
            pages.push(self.devtools.attach(target).await?);
        }
        Ok(pages)
    }

    /// Opens one of the extension's own pages, in a popup window so that no strip changes.
    pub async fn open_ui(&self, file: &str) -> Result<Page> {
        self.open_popup_window(&format!("{EXTENSION_ORIGIN}/{file}")).await
    }

    /// Like [`open_ui`](Self::open_ui), for any address.
    pub async fn open_popup_window(&self, url: &str) -> Result<Page> {
        let blank = "about:blank#ui";
        self.probe(&format!("await chrome.windows.create({{type: 'popup', url: '{blank}'}})"))
            .await?;
        let page = self.attach(blank).await?;
        page.send("Page.navigate", json!({"url": url})).await?;
        page.until(&format!("location.href === '{url}' && document.readyState === 'complete'"))
            .await?;
        Ok(page)
    }

    /// Stops the product's service worker, as the browser may at any time.
    pub async fn stop_worker(&self) -> Result<()> {
        let worker = self.devtools.target(&format!("{EXTENSION_ORIGIN}/background.js")).await?;
        self.devtools.send("Target.closeTarget", json!({"targetId": worker})).await.map(drop)
    }

    /// The id of its main process.
    pub fn pid(&self) -> Result<u64> {
        self.process.id().map(u64::from).context("the browser has exited")
    }

    /// The address at which other programs can drive it.
    pub fn endpoint(&self) -> Result<String> {
        let text = fs::read_to_string(self.launch.profile.join("DevToolsActivePort"))?;
        Ok(format!("http://127.0.0.1:{}", text.lines().next().unwrap_or_default()))
    }

    /// The X display that it draws on, if it has its own.
    pub fn display(&self) -> Option<&str> {
        self.xvfb.as_ref().map(|(_, display)| display.as_str())
    }

    /// Quits in good order, so that the profile is saved.
    pub async fn quit(&mut self) -> Result<()> {
        drop(self.devtools.send("Browser.close", json!({})).await);
        tokio::time::timeout(PATIENCE, self.exited()).await?
    }

    /// Waits until the browser has exited.
    pub async fn exited(&mut self) -> Result<()> {
        Ok(self.process.wait().await.map(drop)?)
    }
}

/// Without developer mode, an unpacked extension that reloads itself stays off.
fn prepare(profile: &Path) -> Result<()> {
    fs::create_dir_all(profile.join("Default"))?;
    drop(fs::remove_file(profile.join("DevToolsActivePort")));
    let preferences = profile.join("Default/Preferences");
    if !preferences.exists() {
        fs::write(
            preferences,
            json!({"extensions": {"ui": {"developer_mode": true}}}).to_string(),
        )?;
    }
    Ok(())
}

/// The browser that is started.
pub fn browser_program() -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path)
        .flat_map(|folder| ["chromium", "chromium-browser"].map(|name| folder.join(name)));
    let named =
        std::env::var_os("AGENTIC_TABS_BROWSER").filter(|name| !name.is_empty()).map(PathBuf::from);
    named
        .or(on_path.into_iter().find(|path| path.exists()))
        .context("Chromium is missing: install it, or set AGENTIC_TABS_BROWSER")
}

fn is_root() -> bool {
    std::process::Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}

async fn start_xvfb() -> Result<(Child, String)> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]);
    let mut xvfb = xvfb
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .context("Xvfb is missing: install it")?;
    let mut lines = BufReader::new(xvfb.stdout.take().context("no pipe")?).lines();
    let number =
        tokio::time::timeout(PATIENCE, lines.next_line()).await??.context("Xvfb exited")?;
    Ok((xvfb, format!(":{number}")))
}
