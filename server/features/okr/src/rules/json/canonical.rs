//! The store's canonical JSON, which is Python's: sorted keys, no spaces, ASCII only.
//!
//! It works on the text of each value, so integers of any size survive.

use std::fmt::Write;

use serde::Serialize;

use super::lenient::parts;
use super::{Object, lenient};

pub(super) const DEEPEST: usize = 100;

/// The canonical form of any JSON text.
pub fn canonical_text(text: &str) -> Option<String> {
    let mut out = String::with_capacity(text.len());
    let in_array = format!("[{text}]");
    let [value] = parts(&in_array)?[..] else { return None };
    write_value(&mut out, value, 0).map(|()| out)
}

pub fn canonical(value: &impl Serialize) -> String {
    canonical_text(&super::value(value).to_string())
        .expect("our own records are shallow and finite")
}

/// Canonical text with an indent of two, as the store's documents are saved.
pub fn indented(canonical: &str) -> String {
    lay_out(canonical, "\n") + "\n"
}

fn lay_out(value: &str, new_line: &str) -> String {
    let parts = parts(value).unwrap_or_default();
    if parts.is_empty() {
        return value.into();
    }
    let deeper = format!("{new_line}  ");
    let mut items: Vec<_> = parts.iter().map(|part| lay_out(part, &deeper)).collect();
    if value.starts_with('{') {
        items = items.chunks(2).map(|member| member.join(": ")).collect();
    }
    let (open, close) = (&value[..1], &value[value.len() - 1..]);
    format!("{open}{deeper}{}{new_line}{close}", items.join(&format!(",{deeper}")))
}

/// A document as the store saves it.
pub fn document_text(document: &impl Serialize) -> String {
    indented(&canonical(document))
}

impl Object<'_> {
    /// Writes the object with each member's value by `write`, leaving out the key `except`.
    pub fn write_with(
        &self,
        out: &mut String,
        except: Option<&str>,
        mut write: impl FnMut(&mut String, &[u8], &str) -> Option<()>,
    ) -> Option<()> {
        out.push('{');
        for (index, (key, value)) in
            self.0.iter().filter(|(key, _)| Some(&**key) != except.map(str::as_bytes)).enumerate()
        {
            out.push_str(if index == 0 { "" } else { "," });
            write_string(out, key);
            out.push(':');
            write(out, key, value)?;
        }
        out.push('}');
        Some(())
    }
}

/// Writes a value that is known to be well-formed. None if it nests past the limit.
pub fn write_value(out: &mut String, raw: &str, depth: usize) -> Option<()> {
    match raw.as_bytes().first()? {
        _ if depth > DEEPEST => return None,
        b'{' => Object::parse(raw)?
            .write_with(out, None, |out, _, value| write_value(out, value, depth + 1))?,
        b'[' => {
            out.push('[');
            for (index, item) in parts(raw)?.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                write_value(out, item, depth + 1)?;
            }
            out.push(']');
        }
        b'"' if raw.is_ascii() && memchr::memchr2(b'\\', 0x7f, raw.as_bytes()).is_none() => {
            out.push_str(raw)
        }
        b'"' => write_string(out, &lenient::string(raw)?),
        b'-' | b'0'..=b'9' if raw.contains(['.', 'e', 'E']) => {
            write_double(out, raw.parse().ok()?)?
        }
        _ => out.push_str(if raw == "-0" { "0" } else { raw }),
    }
    Some(())
}

fn write_string(out: &mut String, mut content: &[u8]) {
    out.push('"');
    while let Some(chunk) = content.utf8_chunks().next() {
        write_characters(out, chunk.valid());
        // All that is not valid UTF-8 here is half a surrogate pair.
        let [_, high, low, rest @ ..] = &content[chunk.valid().len()..] else { break };
        _ = write!(out, "\\ud{:03x}", u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
        content = rest;
    }
    out.push('"');
}

fn write_characters(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            '\t' | '\n' | '\r' => out.extend(c.escape_default()),
            _ => {
                c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}"))
            }
        }
    }
}

/// serde_json's shortest digits, which round ties as Python does and std does not, laid out anew.
fn write_double(out: &mut String, number: f64) -> Option<()> {
    out.push_str(if number.is_sign_negative() { "-" } else { "" });
    if number.is_infinite() {
        out.push_str("Infinity");
        return Some(());
    }
    let shortest = serde_json::Number::from_f64(number.abs())?.to_string();
    if number == 0.0 || (1e-4..1e16).contains(&number.abs()) {
        out.push_str(&shortest);
        return Some(());
    }
    let (mantissa, exponent) = shortest.split_once('e').unwrap_or((&shortest, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let padded = [whole, fraction].concat();
    let exponent = exponent.parse::<i32>().ok()? + padded.trim_start_matches('0').len() as i32
        - fraction.len() as i32
        - 1;
    let (first, rest) = padded.trim_matches('0').split_at(1);
    write!(out, "{first}{}{rest}e{exponent:+03}", if rest.is_empty() { "" } else { "." }).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn values_are_written_as_python_writes_them() {
        for (input, expected) in [
            (r#" {"b": [1, {}], "a": 1, "a": null} "#, r#"{"a":null,"b":[1,{}]}"#),
            (r#"{"🌪":1,"～":2}"#, r#"{"\uff5e":2,"\ud83c\udf2a":1}"#),
            ("\"\\/\u{7f}\\u0008\\u00E9\\n\"", r#""/\u007f\b\u00e9\n""#),
            (
                "[-0,-0.0,71.50,1E2,123456789012345678901234567890]",
                "[0,-0.0,71.5,100.0,123456789012345678901234567890]",
            ),
            (
                "[0.0001,0.00001,0.0000123,1e15,1e16,-1.5e300,5e-324]",
                "[0.0001,1e-05,1.23e-05,1000000000000000.0,1e+16,-1.5e+300,5e-324]",
            ),
            ("1125899906842624.25", "1125899906842624.2"),
            ("[NaN, -Infinity, 1e999, \"NaN\"]", "[NaN,-Infinity,Infinity,\"NaN\"]"),
            (
                r#"{"\ue000":"\uDC00é\ud800\n","\ud800":"\ud800\ud83c\udf2a","\ud7ff":0}"#,
                r#"{"\ud7ff":0,"\ud800":"\ud800\ud83c\udf2a","\ue000":"\udc00\u00e9\ud800\n"}"#,
            ),
        ] {
            assert_eq!(canonical_text(input).unwrap(), expected);
        }
        for input in
            ["-NaN", "1NaN", "1,2", "", "{", &format!("{}{}", "[".repeat(200), "]".repeat(200))]
        {
            assert_eq!(canonical_text(input), None);
        }
    }

    #[test]
    fn documents_are_indented_by_two() {
        let expected = "{\n  \"a\": [],\n  \"b\": [\n    \"{\\\",:\",\n    1\n  ]\n}\n";
        assert_eq!(indented(r#"{"a":[],"b":["{\",:",1]}"#), expected);
    }

    #[test]
    fn mutated_text_keeps_its_meaning_or_is_refused() {
        let sample = r#"{"z":[1.5e-7,"é\t",{"k":-12}],"a":{"b":true,"c":"\u00e9"}}"#;
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5_000 {
            let mut chars: Vec<char> = sample.chars().collect();
            for _ in 0..random.usize(1..3) {
                let place = random.usize(..chars.len());
                chars[place] = random.choice(sample.chars().collect::<Vec<_>>()).unwrap();
            }
            let text = String::from_iter(chars);
            if let (Some(once), Ok(meaning)) =
                (canonical_text(&text), serde_json::from_str::<Value>(&text))
            {
                assert_eq!(
                    serde_json::from_str::<Value>(&indented(&once)).unwrap(),
                    meaning,
                    "{text}"
                );
                assert_eq!(canonical_text(&once), Some(once));
            }
        }
    }
}
