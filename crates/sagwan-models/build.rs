//! Writes the o200k_base vocabulary and its character classes as tables that need no parsing at start-up.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};

#[path = "src/o200k/class.rs"]
mod class;
#[path = "src/table.rs"]
mod table;

/// The tokens of o200k_base, without the special ones.
const ORDINARY_TOKENS: u32 = 199_998;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    fs::write(out.join("o200k.table"), vocabulary()?)?;
    fs::write(out.join("o200k.classes"), classes()?)?;
    Ok(())
}

fn vocabulary() -> Result<Vec<u8>, Box<dyn Error>> {
    let encoding = tiktoken_rs::o200k_base()?;
    let tokens: Vec<_> =
        (0..ORDINARY_TOKENS).map(|rank| encoding.decode_bytes(&[rank])).collect::<Result<_, _>>()?;
    let bytes = table::Table::build(&tokens).ok_or("too many tokens")?;
    let table = table::Table::open(&bytes);
    if !(0..).zip(&tokens).all(|(rank, token)| table.get(token) == Some(rank)) {
        return Err("the vocabulary table does not read back".into());
    }
    Ok(bytes)
}

/// The number of each block of code points, and then the distinct blocks.
fn classes() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut flags = vec![0; class::BLOCKS * class::BLOCK];
    for (flag, pattern) in [
        (class::UPPER, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (class::LOWER, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
        (class::NUMBER, r"\p{N}"),
        (class::SPACE, r"\s"),
        (class::LEAD, r"[^\r\n\p{L}\p{N}]"),
        (class::SYMBOL, r"[^\s\p{L}\p{N}]"),
    ] {
        let parsed = regex_syntax::parse(pattern).map_err(|error| error.to_string())?;
        let HirKind::Class(Class::Unicode(set)) = parsed.kind() else {
            return Err(format!("{pattern} is not a class").into());
        };
        for range in set.ranges() {
            flags[range.start() as usize..=range.end() as usize].iter_mut().for_each(|found| *found |= flag);
        }
    }
    let (mut numbers, mut blocks) = (Vec::new(), Vec::new());
    for block in flags.chunks(class::BLOCK) {
        let number = blocks.iter().position(|known| *known == block).unwrap_or(blocks.len());
        if number == blocks.len() {
            blocks.push(block);
        }
        numbers.push(u8::try_from(number)?);
    }
    numbers.extend(blocks.concat());
    Ok(numbers)
}
