//! Edits one key of one section of a YAML text, by its lines, so that comments stay. The result is parsed
//! to prove that nothing else changed.

use anyhow::{Context as _, Result, ensure};
use serde_norway::{Mapping, Value};

/// The text at `section.key`, if it has any.
pub fn get(text: &str, section: &str, key: &str) -> Result<Option<String>> {
    Ok(parse(text)?[section][key].as_str().filter(|value| !value.is_empty()).map(str::to_owned))
}

/// Sets `section.key` to a plain word, or takes it out along with a section that it leaves empty.
pub fn set(text: &mut String, section: &str, key: &str, value: Option<&str>) -> Result<()> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let start = lines.iter().position(|line| value_of(line, section).is_some()).unwrap_or_else(|| {
        lines.push(format!("{section}:"));
        lines.len() - 1
    });
    if value_of(&lines[start], section).is_some_and(|value| ["{}", "null", "~"].contains(&value)) {
        lines[start] = format!("{section}:{}", comment_of(&lines[start]));
    }
    let written = (start + 1..lines.len()).filter(|&at| !lines[at].trim().is_empty());
    let inside: Vec<usize> = written
        .filter(|&at| !lines[at].trim_start().starts_with('#'))
        .take_while(|&at| lines[at].starts_with(' '))
        .collect();
    let indent = " ".repeat(inside.first().map_or(2, |&at| lines[at].len() - lines[at].trim_start().len()));
    let name = format!("{indent}{key}");
    match (inside.iter().copied().find(|&at| value_of(&lines[at], &name).is_some()), value) {
        (Some(at), Some(value)) => lines[at] = format!("{name}: {value}{}", comment_of(&lines[at])),
        (None, Some(value)) => lines.insert(start + 1, format!("{name}: {value}")),
        (Some(at), None) => {
            lines.remove(at);
            if inside.len() == 1 {
                lines.remove(start);
            }
        }
        (None, None) => {}
    }
    let edited: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let expected = without(parse(text)?, section, key);
    let is_exact = parse(&edited)
        .is_ok_and(|new| new[section][key].as_str() == value && without(new, section, key) == expected);
    ensure!(
        is_exact,
        "its {section} section cannot be edited safely: write it as indented lines, and run this again"
    );
    *text = edited;
    Ok(())
}

fn parse(text: &str) -> Result<Value> {
    let value: Value =
        serde_norway::from_str(text).context("it is not valid YAML: mend it, and run this again")?;
    Ok(if value.is_null() { Mapping::new().into() } else { value })
}

fn without(mut whole: Value, section: &str, key: &str) -> Value {
    if let Some(keys) = whole.get_mut(section).and_then(Value::as_mapping_mut) {
        keys.remove(key);
    }
    let is_empty = whole[section].is_null() || whole[section].as_mapping().is_some_and(Mapping::is_empty);
    if let Some(sections) = whole.as_mapping_mut().filter(|_| is_empty) {
        sections.remove(section);
    }
    whole
}

/// What follows `name:` on a line that starts with it.
fn value_of<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(name)?.trim_start().strip_prefix(':')?;
    Some(rest[..rest.len() - comment_of(rest).len()].trim())
}

/// A line's comment, with the space before it.
fn comment_of(line: &str) -> &str {
    line.find(" #").map_or("", |at| &line[line[..at].trim_end().len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_one_line_changes() {
        for (before, after) in [
            ("", "a:\n  b: x\n"),
            ("# note\n", "# note\na:\n  b: x\n"),
            ("a: {}  # none\nz: 1", "a:  # none\n  b: x\nz: 1\n"),
            ("a:\n# b: 1\n    c:\n      b: 2\nb: 3\n", "a:\n    b: x\n# b: 1\n    c:\n      b: 2\nb: 3\n"),
            ("a:\n  c: 1\n\n  b: ''   # who\n", "a:\n  c: 1\n\n  b: x   # who\n"),
        ] {
            let mut text = before.to_owned();
            set(&mut text, "a", "b", Some("x")).unwrap();
            assert_eq!(text, after);
            set(&mut text, "a", "b", None).unwrap();
            assert_eq!(get(&text, "a", "b").unwrap(), None);
        }
        for text in ["a: {c: 1}\n", "a: [", "- 1\n", "\"a\":\n  c: 1\n"] {
            assert!(set(&mut text.to_owned(), "a", "b", Some("x")).is_err(), "{text}");
        }
    }
}
