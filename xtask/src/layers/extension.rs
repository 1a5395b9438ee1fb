//! Which of the extension's folders may import which. Biome refuses cycles between files.

/// Any folder may import these, and each of them the ones before it.
const COMMON: &[&str] = &["generated", "errors", "text", "messages"];

/// The folders of each program, bottom to top. A folder may import any before it, so no cycle can
/// form. The worker comes after the page's scripts because it calls them by their types.
const PROGRAMS: &[&[&str]] = &[
    &[
        "page/dom",
        "page/work",
        "page/scan",
        "page/act",
        "page/watch",
        "page",
        "background/runtime",
        "background/tabs",
        "background/sessions",
        "background/page/outline",
        "background/page/mend",
        "background/page/tab",
        "background/page/target",
        "background/page/read",
        "background/page/act",
        "background/page",
        "background/watch",
        "background",
    ],
    &["ui", "ui/plans", "ui/projects", "ui/panel", "ui/dashboard"],
];

/// Checks the output of `tsc --explainFiles`, which lists type-only imports too.
pub(super) fn problems(explanation: &str) -> Vec<String> {
    let mut problems = Vec::new();
    let mut imports = 0;
    let mut imported = None;
    for line in explanation.lines() {
        if !line.starts_with(' ') {
            imported = line.strip_prefix("src/");
            if let Some(file) = imported.filter(|file| visible_from(folder_of(file)).is_none()) {
                problems.push(format!("extension/src/{file} is in no layer"));
            }
        } else if let (Some(imported), Some(importer)) = (imported, importer_in(line)) {
            imports += 1;
            let visible = visible_from(folder_of(importer));
            if visible.is_some_and(|folders| !folders.contains(&folder_of(imported))) {
                problems.push(format!("extension/src/{importer} may not import {imported}"));
            }
        }
    }
    if imports == 0 {
        problems.push("tsc explained no import, so its output must have changed".to_owned());
    }
    problems
}

fn importer_in(line: &str) -> Option<&str> {
    line.split_once(" from file 'src/")?.1.split('\'').next()
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folder itself and all that it may import, if it is in a layer.
fn visible_from(folder: &str) -> Option<Vec<&'static str>> {
    PROGRAMS.iter().find_map(|program| {
        let mut folders = [COMMON, program].concat();
        folders.truncate(folders.iter().position(|known| *known == folder)? + 1);
        Some(folders)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(imports: &[(&str, &str)]) -> Vec<String> {
        let explain = |(from, to): &(&str, &str)| {
            format!("src/{to}\n   Imported via \"../x\" from file 'src/{from}'\n")
        };
        problems(&imports.iter().map(explain).collect::<String>())
    }

    #[test]
    fn imports_go_down_or_stay_in_their_folder() {
        let imports = [
            ("background/tabs/a.ts", "background/runtime/b.ts"),
            ("ui/dashboard/a.tsx", "errors/b.ts"),
            ("page/scan/a.ts", "page/scan/b.ts"),
        ];
        assert_eq!(check(&imports), [""; 0]);
    }

    #[test]
    fn an_import_upward_or_from_another_program_is_refused() {
        for (from, to) in [
            ("page/act/a.ts", "background/tabs/b.ts"),
            ("ui/a.ts", "background/runtime/b.ts"),
            ("background/a.ts", "ui/b.ts"),
            ("text/a.ts", "page/dom/b.ts"),
        ] {
            assert_eq!(check(&[(from, to)]), [format!("extension/src/{from} may not import {to}")]);
        }
    }

    #[test]
    fn no_two_folders_may_import_each_other() {
        let folders = [COMMON, &PROGRAMS.concat()].concat();
        for (at, first) in folders.iter().enumerate() {
            for second in &folders[at + 1..] {
                let (a, b) = (format!("{first}/a.ts"), format!("{second}/b.ts"));
                assert!(!check(&[(&a, &b), (&b, &a)]).is_empty(), "{first} and {second}");
            }
        }
    }

    #[test]
    fn a_new_folder_needs_a_layer_and_silence_is_no_pass() {
        assert_eq!(
            check(&[("ui/a.ts", "utils/b.ts")])[0],
            "extension/src/utils/b.ts is in no layer"
        );
        assert_eq!(problems("").len(), 1);
    }
}
