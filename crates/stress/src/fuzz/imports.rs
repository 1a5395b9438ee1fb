//! Files of tabs, in every format that a stash can be imported from.

use agentic_tabs_exchange::{Format, export, import, is_openable};
use anyhow::{Context, Result, ensure};

use super::{Target, gist, seeds};

const FORMATS: [Format; 3] = [Format::Json, Format::Markdown, Format::Bookmarks];

pub(super) fn stashes() -> Result<Target> {
    let markdown = "# Trip\n\n- [A *b*](https://a.test/x_(y))\n\n## Work\n\n1. <https://b.test/> c\n- [d][e]\n\n[e]: https://e.test \"F\"\n";
    let mut seeds = seeds(&[
        markdown,
        "https://a.test/ | A title\n\nb.test/c\njavascript:alert(1)\n",
        r#"[{"url": "https://a.test/", "title": "A", "pinned": true}]"#,
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p><DT><H3>A &amp; b</H3><DL><DT><A HREF='https://a.test/?a&#38;b'>C</A></DL></DL>",
    ]);
    let sheet = import(markdown.as_bytes())?.sheet;
    seeds.extend(FORMATS.map(|format| export(&sheet, format).into_bytes()));
    seeds.push(
        "\u{feff}https://a.test/ | É\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
    );
    let words = "https:// file: ## - * [ ]( ) < > <!-- --> ``` ` &#x &amp; &#0; ; | <DL> </DL> <H3> <A HREF=\" </A> ![";
    Ok(Target { name: "Imports", seeds, words, check: Box::new(check) })
}

/// Whatever is imported may be opened, and comes back the same from each export.
fn check(input: &[u8]) -> Result<String> {
    let imported = match import(input) {
        Ok(imported) => imported,
        Err(error) => return Ok(gist(error)),
    };
    let sheet = imported.sheet;
    ensure!(sheet.tabs.iter().all(|tab| is_openable(&tab.url)), "a URL may not be opened");
    let holds_nul = export(&sheet, Format::Json).contains("\\u0000");
    for format in FORMATS.into_iter().filter(|&format| format == Format::Json || !holds_nul) {
        let again =
            import(export(&sheet, format).as_bytes()).with_context(|| format!("{format:?}"))?;
        ensure!(again.sheet == sheet, "{format:?} made {:?} of {sheet:?}", again.sheet);
    }
    let groups = sheet.tabs.iter().filter(|tab| tab.group.is_some()).count();
    let problem = imported.problems.first().map(|problem| gist(format!("{:?}", problem.reason)));
    Ok(format!(
        "{} {} {} {problem:?}",
        sheet.tabs.len().min(9),
        groups.min(4),
        sheet.name.is_some()
    ))
}
