//! The ratios as an SVG bar chart, on a logarithmic scale.

use crate::table::{Row, spell_ratio};

const WIDTH: f64 = 900.0;
const LEFT: f64 = 440.0;
const RIGHT: f64 = 830.0;
const TOP: f64 = 76.0;
const PITCH: f64 = 22.0;
/// The ratios at the two ends of the scale.
const RANGE: (f64, f64) = (1.0 / 300.0, 20.0);

pub(crate) fn draw<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let rows: Vec<_> =
        rows.filter_map(|row| Some((row, row.ratio()?, row.target.ratio()?))).collect();
    let bottom = TOP + PITCH * rows.len() as f64;
    let mut shapes = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="12" fill="#1f2328">"##,
            bottom + 12.0
        ),
        r##"<rect width="100%" height="100%" fill="#fff"/>"##.to_owned(),
        r#"<text x="16" y="24" font-size="15" font-weight="bold">Agentic Tabs as a ratio to the best peer, or to the baseline</text>"#.to_owned(),
        r#"<text x="16" y="44">Further left is better. A black tick is the target; an orange bar misses it.</text>"#.to_owned(),
    ];
    for (ratio, label) in [(0.01, "1/100"), (0.1, "1/10"), (1.0, "equal"), (10.0, "10")] {
        let (x, y) = (place(ratio), TOP - 8.0);
        shapes.push(format!(
            r##"<path d="M{x:.1} {TOP}V{bottom}" stroke="#d0d7de"/><text x="{x:.1}" y="{y}" text-anchor="middle">{label}</text>"##
        ));
    }
    for (number, (row, ratio, target)) in rows.into_iter().enumerate() {
        let top = TOP + PITCH * number as f64;
        let (middle, baseline) = (top + PITCH / 2.0, top + PITCH / 2.0 + 4.0);
        let (equal, end, tick) = (place(1.0), place(ratio), place(target));
        let colour = if row.is_met() == Some(true) { "#2f81f7" } else { "#e8710a" };
        let (label, ratio) = (row.label().replace('`', ""), spell_ratio(ratio));
        shapes.extend([
            format!(r#"<text x="16" y="{baseline}">{label}</text>"#),
            format!(
                r#"<path d="M{equal:.1} {middle}H{end:.1}" stroke="{colour}" stroke-width="12"/>"#
            ),
            format!(
                r##"<path d="M{tick:.1} {}v18" stroke="#1f2328" stroke-width="2"/>"##,
                top + 2.0
            ),
            format!(
                r#"<text x="{}" y="{baseline}" text-anchor="end">{ratio}</text>"#,
                WIDTH - 16.0
            ),
        ]);
    }
    shapes.join("\n") + "\n</svg>\n"
}

fn place(ratio: f64) -> f64 {
    let (least, most) = RANGE;
    LEFT + (RIGHT - LEFT) * (ratio.clamp(least, most) / least).ln() / (most / least).ln()
}
