//! Paging through a whole stash, as an agent does it.

use agentic_tabs_e2e::Product;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::client::Client;
use crate::servers::Kind;
use crate::table::{Row, Target, Unit, thousands};

pub(crate) async fn measure(items: usize, rounds: usize) -> Result<Row> {
    let (product, sizes) = (Product::new()?, [items, items / 10]);
    for size in sizes {
        let line =
            |n| format!("https://site-{:02}.test/articles/{n:05} | Article {n:05}\n", n % 90);
        let file = product.path(&format!("{size}.txt"));
        std::fs::write(&file, (0..size).map(line).collect::<String>())?;
        product.cli(&["stash", "import", &file.display().to_string()]).await?;
    }
    let mut command = Kind::Ours.command(&product, "")?;
    command.args(["--tool-profile", "all"]);
    let mut client = Client::start(command).await?;
    list(&mut client, items / 10).await?;

    let (mut large, mut small) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        large.push(list(&mut client, sizes[0]).await?);
        small.push(list(&mut client, sizes[1]).await?);
    }
    let [many, few] = sizes.map(thousands);
    let name = format!("List a stash of {many}, page by page; of {few}");
    Ok(Row::new(&name, Unit::Ms, Target::Times(13.0)).with(&large, &small))
}

/// The milliseconds that every page of the stash of `size` items takes.
async fn list(client: &mut Client, size: usize) -> Result<f64> {
    let (mut listed, mut cursor) = (0, Value::Null);
    loop {
        let args = json!({"name": size.to_string(), "cursor": cursor});
        let mut page = client.call("browser_stash_list", args).await?.data;
        listed += page["tabs"].as_array().context("the page has no tabs")?.len();
        cursor = page["nextCursor"].take();
        if cursor.is_null() {
            ensure!(listed == size, "{listed} of {size} items were listed");
            return Ok(client.take_bill().ms());
        }
    }
}
