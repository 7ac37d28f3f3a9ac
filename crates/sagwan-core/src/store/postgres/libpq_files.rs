//! libpq's password file and service file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

/// Far more than a file of either kind holds.
const MOST_BYTES: u64 = 1 << 20;

/// The parameters in the section `[name]` of a service file.
pub(super) fn service(file: Option<&str>, name: &str) -> Result<Vec<(String, String)>> {
    let file = file.ok_or_else(|| Error::invalid("service needs its file: give servicefile=FILE"))?;
    let text = read(file).map_err(|cause| Error::io("read", Path::new(file), cause).at("service"))?;
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let heading = format!("[{name}]");
    if !lines.any(|line| line == heading) {
        return Err(Error::invalid(format!("service: {file} has no section for this service")));
    }
    let pair = |line: &str| line.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
    let pairs: Option<_> = lines.take_while(|line| !line.starts_with('[')).map(pair).collect();
    pairs.ok_or_else(|| Error::invalid(format!("service: a line of {file} is not NAME=VALUE")))
}

/// The first password in `file` for this host, port, database and user. As in libpq, a file that is missing, or
/// that others may read, holds none.
pub(super) fn password(file: &str, login: [&str; 4]) -> Option<String> {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(file).ok()?) & 0o077 != 0 {
        return None;
    }
    let is_for_login = |fields: &Vec<String>| {
        fields.len() > 4 && fields.iter().zip(login).all(|(field, wanted)| field == "*" || field == wanted)
    };
    read(file).ok()?.lines().map(fields).find(is_for_login)?.into_iter().nth(4)
}

/// Splits at colons. A backslash takes the next character as it is.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            other => field.push(other),
        }
    }
    fields.push(field);
    fields
}

fn read(file: &str) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(file)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
