//! The pages that every server works on.

use std::path::PathBuf;
use std::process::Command;

use agentic_tabs_e2e::{Fixtures, Records, folder_route, page_routes};
use anyhow::{Context, Result, ensure};

pub(crate) const SMALL: &str = "http://shop.test/bench/small.html";
pub(crate) const FORM: &str = "http://shop.test/bench/form.html";
pub(crate) const RUST_VEC: &str = "http://rust.test/docs/std/vec/struct.Vec.html";
pub(crate) const NODE_FS: &str = "http://node.test/node/fs.html";

pub(crate) async fn serve(records: &Records) -> Result<Fixtures> {
    let routes = page_routes(records)?
        .route("/bench/{*path}", folder_route(crate::root().join("pages")))
        .route("/node/{*path}", folder_route(node_docs()?));
    Fixtures::start(routes).await
}

fn node_docs() -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("NODE_API_DOCS") {
        return Ok(folder.into());
    }
    let node = Command::new("node").args(["-p", "process.execPath"]).output()?.stdout;
    let node = PathBuf::from(String::from_utf8(node)?.trim());
    let folder = node.with_file_name("../share/doc/nodejs/api");
    if folder.join("fs.html").exists() {
        return Ok(folder);
    }
    debian_node_docs().context(
        "Node's documentation is missing: save its api folder, with fs.html, and name it in NODE_API_DOCS",
    )
}

/// Unpacked, since installing the package would remove a Node that is not Debian's.
fn debian_node_docs() -> Result<PathBuf> {
    let unpacked = std::env::current_exe()?.with_file_name("nodejs-doc");
    let folder = unpacked.join("usr/share/doc/nodejs/api");
    if !folder.join("fs.html").exists() {
        std::fs::create_dir_all(&unpacked)?;
        let script =
            "apt-get download nodejs-doc && dpkg -x nodejs-doc_*.deb . && rm nodejs-doc_*.deb";
        let mut fetch = Command::new("sh");
        fetch.args(["-c", script]).current_dir(&unpacked).stdout(std::io::stderr());
        ensure!(fetch.status()?.success(), "`{script}` failed");
    }
    ensure!(folder.join("fs.html").exists(), "the package nodejs-doc has no fs.html");
    Ok(folder)
}
