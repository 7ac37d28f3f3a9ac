//! The ways in which code, configuration and prose give a value to a name.

use super::names::Mention;
use super::shape;
use super::value::{self, Candidate, Form};

/// Longer ones first, where one starts like another.
const ASSIGNING: [&str; 14] =
    ["===", "!==", "==", "!=", "=>", "=", ":=", ":-", ":", "：", "＝", "?=", "||=", "<- "];
/// They give a default, a table's next cell or a label's answer.
const SUGGESTING: [&str; 9] = ["||", "??", "?:", "or ", "| ", "</td><td>", "-> ", "→", "- "];
/// They close the emphasis of a label whose colon is inside it.
const LABEL_ENDS: [&str; 6] = ["** ", "* ", "__ ", "_ ", "</b>", "</strong>"];
const LINKING: [&str; 4] = ["is now ", "is: ", "is ", "was "];
const PARTICLES: [char; 6] = ['는', '은', '가', '이', '를', '을'];

/// The value that the text gives to the name.
pub(super) fn value_given(text: &str, mention: &Mention) -> Option<Candidate> {
    let name = Name { text, mention, word: &text[mention.identifier.clone()] };
    let rest = &text[mention.identifier.end..];
    let found = name.in_value_field(rest).or_else(|| name.in_element(rest)).or_else(|| name.assigned(rest));
    if mention.goes_on {
        return found.map(|found| Candidate { form: Form::Nearby, ..found });
    }
    found.or_else(|| name.as_argument(rest)).or_else(|| name.in_prose(rest))
}

/// Each method takes the text that follows the name.
struct Name<'a> {
    text: &'a str,
    mention: &'a Mention,
    word: &'a str,
}

impl Name<'_> {
    /// `name = value` in all its spellings, also as `env["NAME"]`, `**Name:**` and `name: type = value`.
    fn assigned(&self, rest: &str) -> Option<Candidate> {
        let closed = after_label(rest);
        if let Some(value) = after_type(closed) {
            return self.value(unspaced(value), Form::Literal, Form::Nearby).filter(|found| found.is_quoted);
        }
        let spaced = unspaced(closed);
        let Some(operator) = ASSIGNING.into_iter().find(|operator| spaced.starts_with(operator)) else {
            let value = SUGGESTING.iter().find_map(|operator| spaced.strip_prefix(operator))?;
            let is_default = spaced.starts_with("||") || spaced.starts_with("??");
            let if_quoted = if is_default { Form::Literal } else { Form::Assigned };
            return self.value(unspaced(value), if_quoted, Form::Assigned);
        };
        let after = &spaced[operator.len()..];
        let value = unspaced(LABEL_ENDS.iter().find_map(|end| after.strip_prefix(end)).unwrap_or(after));
        let value = value.strip_prefix("**").filter(|bold| bold.contains("**")).unwrap_or(value);
        let is_tight = spaced.len() == rest.len() && value.len() == after.len();
        match operator {
            // Part of a path, such as `Token::Plus` or `arn:aws:…:secret:name`.
            ":" if after.starts_with(':') || (is_tight && self.lead().contains("arn:")) => return None,
            // A test's result.
            ":" if self.word == "PASS" => return self.value(value, Form::Assigned, Form::Nearby),
            "==" | "===" | "!=" | "!==" => return self.value(value, Form::Assigned, Form::Nearby),
            _ => {}
        }
        if let Some(next_line) = on_next_line(value) {
            let if_bare = if value.starts_with(['|', '>']) { Form::Literal } else { Form::Assigned };
            let found = self.value(next_line, Form::Assigned, if_bare)?;
            return Some(found).filter(|found| found.is_quoted || self.ends_line(found));
        }
        let found = self.value(value, Form::Literal, Form::Assigned)?;
        let cannot_be_code = match operator {
            "?=" => self.is_variable(),
            "=" | ":-" | ":=" if is_tight && (self.is_variable() || self.is_flag()) => true,
            "=" if is_tight => self.is_setting(&found) || self.lead().ends_with([';', '&', '?', '=']),
            // Indented, it is more likely Python than an INI file.
            "=" => self.lead().is_empty() && self.is_setting(&found),
            ":" | "：" => closed.len() == rest.len() && self.is_setting(&found),
            _ => false,
        };
        Some(if cannot_be_code { Candidate { form: Form::Literal, ..found } } else { found })
    }

    /// `<name>value</name>` and `<entry key="name">value</entry>`.
    fn in_element(&self, rest: &str) -> Option<Candidate> {
        let has_attributes =
            rest.starts_with(' ') && self.text[..self.mention.identifier.start].ends_with('<');
        let rest = if has_attributes { &rest[rest.find('>')?..] } else { rest };
        let inside = rest.trim_start_matches(['"', '\'']).strip_prefix('>')?;
        let inside = inside.strip_prefix("<![CDATA[").unwrap_or(inside).trim_start();
        let (content, after) = inside.split_once("</")?;
        let (start, content) = (self.text.len() - inside.len(), content.trim_end().trim_end_matches("]]>"));
        let is_own_tag = after.split('>').next()?.ends_with(self.word);
        // In a web page, `<label for="password">` encloses a caption.
        let form = if is_own_tag { Form::Literal } else { Form::Assigned };
        (!content.contains(['<', '\n'])).then(|| Candidate {
            span: start..start + content.len(),
            form,
            is_quoted: true,
        })
    }

    /// The name is one field and the value the next: `key="name" value="…"`, or `name: NAME` above `value: …`.
    fn in_value_field(&self, rest: &str) -> Option<Candidate> {
        if let Some(value) =
            rest.strip_prefix("</key>").and_then(|rest| rest.trim_start().strip_prefix("<string"))
        {
            return self.in_element(value);
        }
        let field = rest.trim_start_matches(|c: char| c.is_whitespace() || "\"'\\,".contains(c));
        let after = field.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let after = after.strip_prefix(":value").unwrap_or(after);
        let field = &field[..field.len() - after.len()];
        let is_value = field.ends_with("value") || field.ends_with("Value");
        let value = unspaced(after.trim_start_matches(['"', '\'', '\\'])).strip_prefix([':', '='])?;
        let is_a_value_itself =
            self.lead().trim_end_matches(['"', '\'', '\\', ' ']).ends_with([':', '=', '.']);
        self.value(unspaced(value), Form::Literal, Form::Literal).filter(|_| is_value && is_a_value_itself)
    }

    /// `define("NAME", "value")`, `setName("value")`, `--name value`, `ENV NAME value` and SQL's `NAME 'value'`.
    fn as_argument(&self, rest: &str) -> Option<Candidate> {
        let quoted = |value, form| self.value(unspaced(value), form, form).filter(|found| found.is_quoted);
        if let Some(value) = rest.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_prefix(',')) {
            let callee =
                self.lead().trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ".#".contains(c));
            let form = match callee.trim_end_matches(['"', '\'']).trim_end().strip_suffix('(') {
                Some(callee)
                    if self.is_variable() || callee.ends_with("put") || callee.ends_with("Property") =>
                {
                    Form::Literal
                }
                Some(_) => Form::Assigned,
                None if self.is_flag() => Form::Assigned,
                None => Form::Nearby,
            };
            return quoted(value, form);
        }
        if let Some(value) = rest.strip_prefix('(') {
            let is_builder = self.lead().ends_with('.') && shape::words(self.word).all(|word| word != "get");
            let is_setter = self.word.starts_with("set") || self.word.starts_with("with");
            return quoted(value, if is_setter { Form::Literal } else { Form::Assigned })
                .filter(|_| is_setter || is_builder);
        }
        let value = unspaced(rest.strip_prefix([' ', '\t'])?);
        if self.is_flag() {
            let mut found =
                self.value(value, Form::Literal, Form::Assigned).filter(|_| !value.starts_with('-'))?;
            let after = &self.text[found.span.end..];
            // In a sentence about the flag, more words follow.
            if after.starts_with(" -")
                || after.starts_with(" \\")
                || (self.ends_line(&found) && self.lead().contains(" -"))
            {
                found.form = Form::Literal;
            }
            return Some(found);
        }
        if let Some(value) = value.strip_prefix("--value ").or(value.strip_prefix("--body ")) {
            return self.value(value, Form::Literal, Form::Literal);
        }
        let is_keyword = self.is_variable() && (self.word.contains('_') || !self.mention.is_short);
        let bare = if self.lead().ends_with("ENV ") { Form::Literal } else { Form::Assigned };
        let found = self.value(value, Form::Literal, bare)?;
        Some(found).filter(|found| is_keyword && (found.is_quoted || self.ends_line(found)))
    }

    /// "the name is value", "name for the server: value", "이름은 value", or just "name value".
    fn in_prose(&self, rest: &str) -> Option<Candidate> {
        let rest = rest.trim_start_matches(['*', '`']);
        let spaced = rest.strip_prefix(PARTICLES).unwrap_or(rest);
        let value = unspaced(spaced);
        if value.len() == rest.len() {
            return None;
        }
        let after_owner = || {
            let owner = value.strip_prefix("for ").or(value.strip_prefix("of "))?;
            let owner_ends = owner.match_indices([' ', '\n']).take(4).take_while(|(_, end)| *end == " ");
            owner_ends.map(|(at, _)| owner.split_at(at + 1)).find_map(|(owner, rest)| {
                if owner.ends_with(": ") { Some(rest) } else { rest.strip_prefix("is ") }
            })
        };
        let lead = self.lead();
        let is_changed = ["change", "set "].iter().any(|verb| lead.to_ascii_lowercase().contains(verb));
        let linked = LINKING.iter().find_map(|verb| value.strip_prefix(verb)).or_else(after_owner);
        let linked = linked.or(value.strip_prefix("to ").filter(|_| is_changed));
        match linked.or((spaced.len() < rest.len()).then_some(value)) {
            Some(value) => self.value(value.trim_start_matches([' ', '*']), Form::Literal, Form::Assigned),
            None if self.mention.is_short && self.word.is_ascii() => None,
            None => {
                let mut found = self.value(value, Form::Assigned, Form::Nearby)?;
                let is_password = self.word.to_ascii_lowercase().ends_with("password");
                let is_label = self.starts_line() || !self.word.is_ascii();
                if is_password || (is_label && self.ends_line(&found)) {
                    found.form = Form::Assigned;
                }
                Some(found)
            }
        }
    }

    fn value(&self, rest: &str, if_quoted: Form, if_bare: Form) -> Option<Candidate> {
        value::at(self.text, self.text.len() - rest.len(), if_quoted, if_bare)
    }

    /// What comes before the identifier on its line.
    fn lead(&self) -> &str {
        let lead = shape::before(self.text, self.mention.identifier.start, 80);
        let lead = lead.rsplit_once('\n').map_or(lead, |(_, line)| line);
        lead.rsplit_once("\\n").map_or(lead, |(_, line)| line)
    }

    fn is_flag(&self) -> bool {
        self.word.starts_with('-')
            && self.word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic())
    }

    fn is_variable(&self) -> bool {
        self.word.is_ascii() && !self.word.bytes().any(|b| b.is_ascii_lowercase())
    }

    /// Whether only indentation, a line number, a bullet or the start of a dotted name comes before it.
    fn starts_line(&self) -> bool {
        let lead = self.lead();
        let lead =
            lead.trim_end_matches(|c: char| lead.ends_with('.') && (c.is_ascii_lowercase() || c == '.'));
        !lead.contains(|c: char| c.is_alphabetic() || "({,".contains(c))
    }

    fn ends_line(&self, found: &Candidate) -> bool {
        let rest = unspaced(&self.text[found.span.end..]);
        rest.is_empty() || ["\n", "\r", "\\n", "# "].iter().any(|end| rest.starts_with(end))
    }

    /// Whether the line holds only the name and one word, as in YAML. A word in capitals there is a type.
    fn is_setting(&self, found: &Candidate) -> bool {
        let value = &self.text[found.span.clone()];
        let is_word = value.len() >= 6 && value.bytes().all(|b| b.is_ascii_lowercase());
        is_word && self.starts_line() && self.ends_line(found)
    }
}

fn unspaced(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{a0}', '\u{3000}'])
}

/// What follows the quotes, brackets or emphasis that close around a name, and a remark such as "(staging)".
fn after_label(rest: &str) -> &str {
    let rest = rest.trim_start_matches(['"', '\'', '\\', '`', ']', ')', '*']);
    let rest = ["[]", "</b>", "</strong>"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest);
    let remark = unspaced(rest).strip_prefix('(').and_then(|remark| remark.split_once(')'));
    let is_label = |(remark, after): &(&str, &str)| {
        remark.chars().all(|c| c.is_alphanumeric() || c == ' ') && after.starts_with([':', '：'])
    };
    remark.filter(is_label).map_or(rest, |(_, after)| after)
}

/// The start of the next line, if this one has nothing more than the mark of a YAML block.
fn on_next_line(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix(['|', '>']).map_or(rest, |rest| rest.trim_start_matches(['-', '+']));
    rest.trim_start_matches('\r').strip_prefix('\n').map(unspaced)
}

/// What follows the `=` in `: &'static str = …`, ` string = …`, ` As String = …` or `[32] = …`.
fn after_type(rest: &str) -> Option<&str> {
    let in_type = |c: char| c.is_ascii_alphanumeric() || " _&'*[]<>|?.:;".contains(c);
    let value = rest.trim_start_matches(in_type);
    let written = rest[..rest.len() - value.len()].trim_start_matches('?').to_ascii_lowercase();
    let value = value.strip_prefix('=').filter(|value| !value.starts_with(['=', '>']))?;
    let is_one_word = !written.trim_start_matches(':').trim().contains(' ');
    let is_type = match written.strip_prefix(':') {
        Some(written) if written.trim().is_empty() || written.starts_with(':') => false,
        Some(written) if written.ends_with(' ') => is_one_word || written.contains(['&', '|', '[', '<']),
        Some(written) => is_one_word && written.trim().starts_with("str") && value.starts_with(['"', '\'']),
        None => {
            [" string ", " as string "].contains(&written.as_str())
                || (written.starts_with('[') && written.ends_with("] "))
        }
    };
    is_type.then_some(value)
}
