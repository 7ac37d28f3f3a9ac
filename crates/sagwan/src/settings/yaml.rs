//! Edits one key of one section of a YAML text, and keeps the comments and the layout.

use anyhow::{Context as _, Result, ensure};
use serde_norway::Value;
use yaml_edit::YamlFile;
use yaml_edit::path::YamlPath;

const INVALID: &str = "it is not valid YAML: fix it, and run this again";

/// The text at `section.key`, if it has any.
pub fn get(text: &str, section: &str, key: &str) -> Result<Option<String>> {
    Ok(parse(text)?[section][key].as_str().filter(|value| !value.is_empty()).map(str::to_owned))
}

/// Sets `section.key`, or takes it out along with a section that it leaves empty.
pub fn set(text: &mut String, section: &str, key: &str, value: Option<&str>) -> Result<()> {
    let whole = parse(text)?;
    let is_mapping = |value: &Value| value.is_mapping() || value.is_null();
    ensure!(
        is_mapping(&whole) && is_mapping(&whole[section]),
        "{section} is not a section with keys: fix it, and run this again"
    );
    let file: YamlFile = text.parse().context(INVALID)?;
    let (document, path) = (file.ensure_document(), format!("{section}.{key}"));
    let is_alone = whole[section].as_mapping().is_some_and(|keys| keys.len() == 1);
    match value {
        Some(value) => document.try_set_path(&path, value)?,
        None => drop(document.try_remove_path(if is_alone { section } else { &path })?),
    }
    // A mapping that has lost its last key is written as {}, which the file never held.
    let is_emptied = value.is_none() && is_alone && whole.as_mapping().is_some_and(|all| all.len() == 1);
    let edited = file.to_string();
    *text = if is_emptied { edited.replacen("{}\n", "", 1) } else { edited };
    Ok(())
}

fn parse(text: &str) -> Result<Value> {
    serde_norway::from_str(text).context(INVALID)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_one_key_changes() {
        for (before, after) in [
            ("", "a:\n  b: x\n"),
            ("# note\nz: 1\n", "# note\nz: 1\na:\n  b: x\n"),
            ("a: {c: 1}  # few\nz: 1", "a: {c: 1, b: x}  # few\nz: 1"),
            ("a:\n# b: 1\n    c:\n      b: 2\nb: 3\n", "a:\n# b: 1\n    c:\n      b: 2\n    b: x\nb: 3\n"),
        ] {
            let mut text = before.to_owned();
            set(&mut text, "a", "b", Some("x")).unwrap();
            assert_eq!(text, after);
            set(&mut text, "a", "b", None).unwrap();
            assert_eq!(text, before);
        }
        for text in ["a: [", "- 1\n", "a: 5\n"] {
            assert!(set(&mut text.to_owned(), "a", "b", Some("x")).is_err(), "{text}");
        }
    }
}
