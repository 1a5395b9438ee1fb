//! Compares full reads with the browser's own `innerText`. `fixtures/oracle.js` names each
//! difference that is allowed.

use std::collections::HashSet;

use fastrand::Rng;

use super::collecting::open_widget;
use super::seeing::{evaluate, take_file};
use super::*;

const ORACLE: &str = include_str!("../../../fixtures/oracle.js");
const DOCS: [&str; 5] = [
    "book/ch08-02-strings.html",
    "reference/expressions/operator-expr.html",
    "std/cell/struct.OnceCell.html",
    "std/fmt/index.html",
    "cargo/reference/profiles.html",
];

/// Runs of letters and digits. Case is left aside, since a style may change it.
fn words(text: &str) -> Vec<String> {
    let text = text.replace(['\u{ad}', '\u{200b}'], "").to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Returns how many words were compared.
async fn compare(site: &Site, url: &str) -> Result<usize> {
    let reply = site.agent.call("extract_text", json!({"toFile": true})).await?;
    let read = words(&take_file(&reply)?);
    let told = evaluate(site, url, &format!("{{ {ORACLE}\n return oracle(); }}")).await?;
    let [shown, hidden, excused] =
        ["shown", "hidden", "excused"].map(|key| words(told[key].as_str().unwrap_or_default()));

    let around =
        |all: &[String], at: usize| all[at.saturating_sub(6)..all.len().min(at + 8)].join(" ");
    let mut next = 0;
    for (at, word) in shown.iter().enumerate() {
        // Names and notes come between words, but never this many.
        let skipped = read[next..].iter().take(60).position(|other| other == word);
        let (page, ours) = (around(&shown, at), around(&read, next));
        next += 1 + skipped
            .with_context(|| format!("{url}: {word:?} of {page:?} is not in {ours:?}"))?;
    }
    let mut hidden: HashSet<&String> = hidden.iter().collect();
    for word in &excused {
        hidden.remove(word);
    }
    // A list's numbers and a count of rows are the read's own.
    let is_leak = |word: &String| hidden.contains(word) && word.parse::<u32>().is_err();
    if let Some(at) = read.iter().position(is_leak) {
        anyhow::bail!("{url}: {:?} is hidden, yet the read has {:?}", read[at], around(&read, at));
    }
    Ok(shown.len())
}

/// Markup in which each word is another, so that none can stand in for a missing one.
struct Markup {
    rng: Rng,
    words: usize,
}

impl Markup {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn some(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| make(self)).collect()
    }

    /// A word, which may be split between elements.
    fn word(&mut self) -> String {
        self.words += 1;
        let (start, end) = (self.pick(&["tea", "Öl", "чай", "90"]), format!("w{}", self.words));
        let form = self.pick(&[
            "1`2",
            "1`2",
            "1`2",
            "<b>1</b>`2",
            "1<span><i>`2</i></span>",
            "1<wbr>`2",
            "1&shy;`2",
            "1<!-- -->`2",
            "1<span hidden>unseen</span>`2",
            "1<span style='display: contents'>`2</span>",
            "<nobr><span style='display: inline-block'>1</span><span style='display: inline-block'>`2</span></nobr>",
        ]);
        form.replacen('1', start, 1).replace("`2", &end)
    }

    fn phrase(&mut self) -> String {
        self.some(5, |markup| {
            let form = markup.pick(&[
                "{} ",
                "{} ",
                "{}. ",
                "{}<br>",
                "<em>{} </em>",
                "<a href=#>{}</a> ",
                "<a href=#>{}</a>s ",
                "<a href=# aria-label=Open>{}</a> ",
                "<button>{}</button> ",
                "<button aria-label=Go><span aria-hidden=true>{}</span></button> ",
                "<label>{} <input aria-label=Field></label> ",
                "<span aria-hidden=true>{}</span> ",
                "<span style='cursor: pointer'>{}</span> ",
                "<span style='text-transform: uppercase'>{}</span> ",
                "<code>{}</code>, ",
                "<del>{}</del> ",
                "<span style='visibility: hidden'>{}</span> ",
                "<span style='display: none'>{}</span> ",
            ]);
            form.replace("{}", &markup.word())
        })
    }

    fn block(&mut self, depth: usize) -> String {
        let (outer, inner) = match self.rng.usize(..if depth < 3 { 14 } else { 4 }) {
            0 | 1 => return format!("<p>{}</p>", self.phrase()),
            2 => return format!("<h3>{}</h3>", self.phrase()),
            3 => return format!("<pre>{}\n  {}</pre>", self.phrase(), self.phrase()),
            4 => return format!("<p>{}</p>", self.some(40, Self::phrase)),
            5 => ("<ul>{}</ul>", "<li>{}</li>"),
            6 => ("<table><tr>{}</table>", "<td>{}</td>"),
            7 => ("<div style='display: flex; gap: 4px'>{}</div>", "<div>{}</div>"),
            8 => ("<div style='display: grid'>{}</div>", "<span>{}</span>"),
            9 => ("<details><summary>More</summary>{}</details>", "{}"),
            10 => ("<details open><summary>Less</summary>{}</details>", "{}"),
            11 => ("<div hidden>{}</div>", "{}"),
            12 => ("<div style='height: 30px; overflow: auto'>{}</div>", "{}"),
            _ => ("<div onclick=''>{}</div>", "{}"),
        };
        outer.replace("{}", &self.some(3, |markup| inner.replace("{}", &markup.block(depth + 1))))
    }
}

#[tokio::test]
async fn a_full_read_has_every_shown_word_and_no_hidden_one() -> Result<()> {
    let site = &Site::start(Screen::Headless).await?;
    for seed in 0..12 {
        let mut markup = Markup { rng: Rng::with_seed(seed), words: 0 };
        let html: String = (0..40).map(|_| markup.block(0)).collect();
        let address = format!("http://shop.test/seed/{seed}/");
        site.fixtures.page(&format!("/seed/{seed}/"), &html);
        site.open_url(&address).await?;
        ensure!(compare(site, &address).await? > 100);
        site.reset().await?;
    }
    for page in DOCS {
        let address = format!("http://rust.test/docs/{page}");
        site.open_url(&address).await?;
        site.run(json!({"do": "wait_for", "state": "load", "timeoutMs": 60_000})).await?;
        ensure!(compare(site, &address).await? > 1000);
        site.reset().await?;
    }
    for (widget, text) in [("grid", "name-2"), ("quill", "button \"bold\""), ("flatpickr", "Day")] {
        open_widget(site, widget, text).await?;
        if widget == "flatpickr" {
            site.run(json!([click("Day"), step("wait_for", "March 14, 2031")])).await?;
        }
        ensure!(compare(site, &url("data")).await? > 5);
        site.reset().await?;
    }
    Ok(())
}
