//! From a file's bytes to text with `\n` line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::ImportError;

/// How much of the start of a file is searched for signs of its encoding.
const HEAD_BYTES: usize = 1024;
/// Enough for a sure guess; the detector is slow on more.
const GUESS_BYTES: usize = 64 * 1024;
/// Documents that start as text but whose links would be misread.
const DOCUMENT_SIGNATURES: [&str; 2] = ["%PDF-", "{\\rtf"];

pub(crate) fn to_text(bytes: &[u8]) -> Result<String, ImportError> {
    let text = match Encoding::for_bom(bytes).map(|(found, _)| found).or_else(|| utf16(bytes)) {
        Some(encoding) if encoding != UTF_8 => encoding.decode(bytes).0.into_owned(),
        _ => utf8_or_legacy(bytes),
    };
    let text = text.trim_start_matches('\u{feff}');
    // NUL alone can be padding; beside other control codes it means binary data.
    let is_binary = text.contains('\0') && text.contains(|c| matches!(c, '\u{1}'..='\u{8}'));
    if is_binary || DOCUMENT_SIGNATURES.iter().any(|start| text.starts_with(start)) {
        return Err(ImportError::NotText);
    }
    // DOS programs end a file with Ctrl-Z, and joined files keep each one's BOM.
    let text = without_color_codes(text).replace(['\0', '\u{1a}'], "");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n"))
}

/// Output saved from a terminal carries codes such as `ESC[32m`.
fn without_color_codes(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let start = pieces.next();
    let rest = pieces.map(|piece| {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        after_numbers.strip_prefix(['m', 'K']).unwrap_or(piece)
    });
    start.into_iter().chain(rest).collect()
}

/// URLs are mostly ASCII, so UTF-16 shows as zeros in every other byte even with no BOM.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = || head(bytes).chunks_exact(2);
    let zeros_at = |side: usize| pairs().filter(|pair| pair[side] == 0).count();
    let mostly = |side: usize| zeros_at(side) > pairs().len() / 4 + zeros_at(1 - side);
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find(|(side, _)| mostly(*side)).map(|(_, it)| it)
}

fn utf8_or_legacy(bytes: &[u8]) -> String {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    if broken == 0 {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
    let legacy = declared(bytes)
        .unwrap_or_else(|| guess(lines().filter(|line| str::from_utf8(line).is_err())));
    // A list that two programs added to can be UTF-8 in all but a few lines.
    let decode_line = |line| match str::from_utf8(line) {
        Ok(text) if sound >= broken => text.into(),
        _ => legacy.decode_without_bom_handling(line).0,
    };
    lines().map(decode_line).collect()
}

/// The legacy encoding that an HTML file names for itself.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head(bytes)).to_ascii_lowercase();
    let (_, rest) = head.split_once("<meta")?.1.split_once("charset=")?;
    let label = rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>', ';']).next()?;
    let encoding = Encoding::for_label(label.as_bytes())?;
    (encoding != UTF_8 && encoding.is_ascii_compatible()).then_some(encoding)
}

fn guess<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let sample: Vec<u8> = lines.flatten().copied().take(GUESS_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < GUESS_BYTES);
    detector.guess(None, Utf8Detection::Deny)
}

fn head(bytes: &[u8]) -> &[u8] {
    bytes.get(..HEAD_BYTES).unwrap_or(bytes)
}
