//! `setup`, `doctor` and `uninstall`.

use std::fs;

use agentic_tabs_e2e::{Agent, Product, Screen, World};
use anyhow::Result;
use serde_json::{Value, json};

#[tokio::test]
async fn doctor_mends_and_uninstall_keeps_the_data() -> Result<()> {
    let world = World::start(Screen::Headless).await?;
    let product = &world.product;
    let codex = product.path("user/.codex/config.toml");
    fs::create_dir(codex.parent().unwrap())?;
    fs::write(&codex, "# mine\nmodel = \"x\"\n")?;
    product.cli(&["setup", "--client", "codex", "--native-host"]).await?;
    assert!(fs::read_to_string(&codex)?.contains("[mcp_servers.agentic-tabs]"));
    assert!(!product.cli(&["doctor"]).await?.contains("FAIL"));

    let manifest =
        product.path("user/.config/chromium/NativeMessagingHosts/agentic_tabs.host.json");
    let worker = product.path("home/extension/background.js");
    fs::write(&codex, "# mine\nmodel = \"x\"\n")?;
    fs::remove_file(&manifest)?;
    fs::write(&worker, "")?;
    let sick = product.try_cli(&["doctor"]).await?;
    assert!(!sick.success && sick.stderr.contains("Extension, Clients, Native host"), "{sick:?}");
    assert_eq!(product.cli(&["doctor", "--fix"]).await?.matches("fixed").count(), 3);
    product.cli(&["doctor"]).await?;

    product.relay("stash_import", json!({"name": "Kept", "text": "https://a.test/"})).await?;
    product.cli(&["uninstall"]).await?;
    assert_eq!(fs::read_to_string(&codex)?.trim_end(), "# mine\nmodel = \"x\"");
    assert!(!manifest.exists() && !worker.exists());
    assert!(product.cli(&["stash", "list"]).await?.contains("Kept"));
    Ok(())
}

#[tokio::test]
async fn setup_spares_what_is_not_its_own_and_purge_leaves_nothing() -> Result<()> {
    let product = Product::new()?;
    let (folder, cursor) = (product.path("user/papers"), product.path("user/.cursor/mcp.json"));
    for file in [&folder.join("thesis"), &cursor] {
        fs::create_dir_all(file.parent().unwrap())?;
        fs::write(file, "{ not json")?;
    }
    let taken = product.try_cli(&["setup", "--extension-dir", &folder.to_string_lossy()]).await?;
    assert!(!taken.success && taken.stderr.contains("--force") && folder.read_dir()?.count() == 1);
    let broken = product.try_cli(&["setup", "--client", "cursor"]).await?;
    assert!(!broken.success && broken.stderr.contains("mcp.json"), "{broken:?}");
    assert_eq!(fs::read_to_string(&cursor)?, "{ not json");

    let key = product.http_key("cursor").await?;
    assert!(product.cli(&["config", "cursor", "--http"]).await?.contains(&key));
    assert!(product.cli(&["completions", "bash"]).await?.contains("tidy"));
    product.relay("stash_import", json!({"name": "Gone", "text": "https://a.test/"})).await?;
    product.cli(&["uninstall", "--purge"]).await?;
    assert!(!product.path("home").exists());
    Ok(())
}

#[tokio::test]
async fn a_first_run_finds_clients_and_uses_a_folder_that_a_picker_shows() -> Result<()> {
    let product = Product::new()?;
    let usual = || {
        let mut command = product.command(&product.program);
        command.env_remove("AGENTIC_TABS_HOME").env("XDG_DATA_HOME", product.path("data"));
        command
    };
    let run = async |line: &str| -> Result<String> {
        let output = usual().args(line.split(' ')).output().await?;
        anyhow::ensure!(output.status.success(), "{output:?}");
        Ok(String::from_utf8(output.stdout)?)
    };
    for folder in ["user/.cursor", "user/.config/microsoft-edge"] {
        fs::create_dir_all(product.path(folder))?;
    }

    // As from the bundle, with no terminal.
    let mut server = usual();
    server.args(["mcp", "--export-extension"]);
    let agent = Agent::start(server, "desktop").await?;
    let reply = agent.fails("list_tabs", json!({}), "NOT_CONNECTED").await?;
    agent.quit().await?;
    run("stop").await?;
    let folder = product.path("user/agentic-tabs-extension");
    assert!(
        reply.contains("Load unpacked") && reply.contains(&*folder.to_string_lossy()),
        "{reply}"
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.metadata()?) & 0o077, 0);

    let said = run("setup --wait 0").await?;
    assert!(said.contains("in Edge") && said.contains("setup --client cursor\n"), "{said}");
    assert!(run("setup --wait 0 --client cursor --skill").await?.contains("tell your agent"));
    let entries: Value = serde_json::from_slice(&fs::read(product.path("user/.cursor/mcp.json"))?)?;
    let home = &entries["mcpServers"]["agentic-tabs"]["env"]["AGENTIC_TABS_HOME"];
    assert_eq!(home, &json!(product.path("data/agentic-tabs")));
    let skill = product.path("user/.agents/skills/agentic-tabs/SKILL.md");
    assert!(skill.exists());
    run("uninstall --purge").await?;
    assert!(!skill.exists() && !folder.exists());
    Ok(())
}
