//! Browser bookmark HTML, where a folder is a group. Other HTML gives up its links too.
//!
//! Pins and colours travel in `DATA-` attributes, which browsers ignore.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::report::LineIndex;
use crate::{Group, ImportError, Imported, Link, Sheet, address, escape, is_openable};

const PREAMBLE: &str = r#"<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
"#;
/// Headings that browsers put on every export, and that so name nothing.
const STOCK_HEADINGS: [&str; 3] = ["", "Bookmarks", "Bookmarks Menu"];
/// Attributes of the browser's own top folders, which are not the person's grouping.
const STOCK_FOLDERS: [&str; 2] = ["personal_toolbar_folder", "unfiled_bookmarks_folder"];
/// Tags that end a title, even one whose closing tag is missing.
const TITLE_ENDS: [&[u8]; 7] = [b"a", b"h1", b"h3", b"dl", b"dt", b"dd", b"li"];

type Tag = StartTag<usize>;

pub(crate) fn write(sheet: &Sheet) -> String {
    let heading = match &sheet.name {
        Some(name) => format!("<H1 DATA-NAMED>{}</H1>", escape::html(name)),
        None => "<H1>Bookmarks</H1>".to_owned(),
    };
    let mut html = format!("{PREAMBLE}{heading}\n<DL><p>\n");
    for (group, tabs) in sheet.runs() {
        match group {
            Some(group) => html.push_str(&write_folder(group, tabs)),
            None => html.extend(tabs.iter().map(write_tab)),
        }
    }
    html + "</DL><p>\n"
}

fn write_folder(group: &Group, tabs: &[Link]) -> String {
    let color = group.color_name().map(|color| format!(" DATA-COLOR=\"{color}\""));
    let color = color.unwrap_or_default();
    let folded = if group.collapsed { " FOLDED" } else { "" };
    let title = escape::html(&group.title);
    let tabs: String = tabs.iter().map(|tab| format!("    {}", write_tab(tab))).collect();
    format!("    <DT><H3{color}{folded}>{title}</H3>\n    <DL><p>\n{tabs}    </DL><p>\n")
}

fn write_tab(tab: &Link) -> String {
    let attribute = if is_openable(&tab.url) { "HREF" } else { "DATA-INERT-HREF" };
    let pinned = if tab.pinned { " DATA-PINNED" } else { "" };
    let (url, title) = (escape::html(&tab.url), escape::html(&tab.title));
    format!("    <DT><A {attribute}=\"{url}\"{pinned}>{title}</A>\n")
}

pub(crate) fn recognizes(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    if text.lines().any(|line| line.starts_with("<!doctype netscape-bookmark")) {
        return true;
    }
    // Markdown may open with a few tags as well.
    let is_document = ["<!doctype", "<html", "<dt"].iter().any(|tag| text.contains(tag));
    text.starts_with('<') && (is_document || text.contains("<a ") && !text.contains("]("))
}

pub(crate) fn read(text: &str) -> Result<Imported, ImportError> {
    let mut reader = Reader {
        text,
        lines: LineIndex::new(text),
        imported: Imported::default(),
        titled: None,
        next_folder: None,
        folders: Vec::new(),
    };
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        match token {
            Token::StartTag(tag) if TITLE_ENDS.contains(&tag.name.as_slice()) => {
                reader.end_title(tag.span.start)?;
                reader.open(tag);
            }
            Token::EndTag(tag) if TITLE_ENDS.contains(&tag.name.as_slice()) => {
                reader.end_title(tag.span.start)?;
                if tag.name == b"dl" {
                    reader.folders.pop();
                }
            }
            _ => {}
        }
    }
    reader.end_title(text.len())?;
    Ok(reader.imported)
}

struct Reader<'a> {
    text: &'a str,
    lines: LineIndex,
    imported: Imported,
    /// The link or heading whose text is being passed over.
    titled: Option<Tag>,
    /// The heading that the next list belongs to.
    next_folder: Option<Group>,
    /// The group of each open list, innermost last.
    folders: Vec<Option<Group>>,
}

impl Reader<'_> {
    fn open(&mut self, tag: Tag) {
        match tag.name.as_slice() {
            b"a" | b"h1" | b"h3" => self.titled = Some(tag),
            b"dl" => self.folders.push(self.next_folder.take()),
            _ => {}
        }
    }

    fn end_title(&mut self, end: usize) -> Result<(), ImportError> {
        let Some(tag) = self.titled.take() else { return Ok(()) };
        let title = text_of(self.text.get(tag.span.end..end).unwrap_or_default());
        let has = |name: &str| attribute(&tag, name).is_some();
        match tag.name.as_slice() {
            b"a" => return self.add_link(&tag, title),
            b"h1" if has("data-named") || !STOCK_HEADINGS.contains(&title.as_str()) => {
                self.imported.sheet.name.get_or_insert(title);
            }
            b"h3" if !STOCK_FOLDERS.into_iter().any(has) => {
                let color = attribute(&tag, "data-color");
                self.next_folder = Some(Group::new(&title, color, has("folded")));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_link(&mut self, tag: &Tag, title: String) -> Result<(), ImportError> {
        let href = attribute(tag, "href").or_else(|| attribute(tag, "data-inert-href"));
        let Some(href) = href.filter(|href| !href.starts_with('#')) else { return Ok(()) };
        let link = address::resolve(href).map(|url| Link {
            url,
            title,
            pinned: attribute(tag, "data-pinned").is_some(),
            group: self.folders.last().cloned().flatten(),
        });
        self.imported.add(self.lines.line_at(tag.span.start), link)
    }
}

fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    str::from_utf8(&tag.attributes.get(name.as_bytes())?.value).ok()
}

/// White space is merged before references are decoded, so layout goes and `&#10;` stays.
fn text_of(html: &str) -> String {
    let merged = html.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let pieces = Tokenizer::new(&merged).flatten().filter_map(|token| match token {
        Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    pieces.collect()
}
