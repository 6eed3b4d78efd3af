//! The envelope that chains each record to the one before it.

use jiff::Timestamp;
use tornado_base::sha256;

use crate::rules::json::{Object, as_hashed, write_value};
use crate::rules::state::{FaultKind, Head};

pub enum Line<'a> {
    /// A record whose own hashes are right.
    Sealed(Sealed<'a>),
    /// An object with no envelope.
    Bare(Object<'a>),
    /// What git leaves around the sides of a conflict.
    Marker,
    Broken(FaultKind, &'static str),
}

pub struct Sealed<'a> {
    pub head: Head,
    pub prev_hash: std::borrow::Cow<'a, str>,
    pub at: Timestamp,
    pub raw_payload: &'a str,
    pub payload: Object<'a>,
}

/// Each line that is not blank, with its number from one and its bytes.
pub fn lines(log: &[u8]) -> impl Iterator<Item = (u32, &[u8], Line<'_>)> {
    let log = log.strip_prefix(b"\xef\xbb\xbf").unwrap_or(log);
    let (mut start, mut scratch) = (0, [String::new(), String::new()]);
    let ends = memchr::memchr_iter(b'\n', log).chain([log.len()]);
    (1..).zip(ends).filter_map(move |(number, end)| {
        let bytes = log[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
        if bytes.is_empty() {
            return None;
        }
        let line = match std::str::from_utf8(bytes).ok().and_then(Object::parse) {
            Some(it) if it.raw("record_hash").or(it.raw("prev_hash")).is_none() => Line::Bare(it),
            Some(record) => match check(&record, &mut scratch) {
                Some(sealed) => Line::Sealed(sealed),
                None => Line::Broken(FaultKind::Altered, "this record does not match its hashes"),
            },
            None => unreadable(bytes, &log[end..]),
        };
        Some((number, bytes, line))
    })
}

/// `rest` is all that follows the line, from its line end on.
fn unreadable(line: &[u8], rest: &[u8]) -> Line<'static> {
    // A whole line that cannot be read may still hold a record, which only a person can give up.
    let is_whole = !rest.is_empty() && line.ends_with(b"}");
    match line.get(..7) {
        Some(b"<<<<<<<" | b"|||||||" | b"=======" | b">>>>>>>") => Line::Marker,
        _ if rest.trim_ascii().is_empty() && !is_whole => {
            Line::Broken(FaultKind::Torn, "the last line is torn: a write was cut off")
        }
        _ => Line::Broken(FaultKind::Altered, "this line is not a record"),
    }
}

/// [`lines`], with the hashes checked on another thread while `visit` folds.
pub fn for_each_line<'a>(log: &'a [u8], visit: impl FnMut((u32, &'a [u8], Line<'a>))) {
    const BATCH: usize = 256;
    const WORTH_A_THREAD: usize = 128 << 10;
    if log.len() < WORTH_A_THREAD {
        return lines(log).for_each(visit);
    }
    let (checked, batches) = std::sync::mpsc::sync_channel(4);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut lines = lines(log).peekable();
            while lines.peek().is_some()
                && checked.send(lines.by_ref().take(BATCH).collect::<Vec<_>>()).is_ok()
            {
            }
        });
        batches.into_iter().flatten().for_each(visit);
    });
}

fn check<'a>(
    record: &Object<'a>,
    [payload_text, record_text]: &mut [String; 2],
) -> Option<Sealed<'a>> {
    payload_text.clear();
    record_text.clear();
    let raw_payload = record.raw("payload")?;
    let payload = Object::parse(raw_payload);
    match &payload {
        Some(payload) => {
            payload.write_with(payload_text, None, |out, _, value| write_value(out, value, 1))?
        }
        None => write_value(payload_text, raw_payload, 0)?,
    }
    let payload_hash = record.text(&["payload_sha256"])?;
    if payload_hash != sha256(&payload_text) {
        *payload_text = as_hashed(payload_text, &payload_hash)?;
    }
    record.write_with(record_text, Some("record_hash"), |out, key, value| {
        if key != b"payload" {
            return write_value(out, value, 1);
        }
        out.push_str(payload_text);
        Some(())
    })?;
    let record_hash = sha256(&record_text);
    if record.text(&["record_hash"])? != record_hash {
        return None;
    }
    Some(Sealed {
        head: Head { seq: record.get(&["seq"])?, record_hash },
        prev_hash: record.text(&["prev_hash"])?,
        at: record.get(&["recorded_at"]).unwrap_or_default(),
        raw_payload,
        payload: payload.unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::record::seal;

    const PAYLOAD: &str = r#"{"value":71.50,"type":"metric_read","source":"café 🌪","metric_id":"objective.sales","observed_at":"2026-01-02T03:00:00Z","freshness":"fresh","drift":0.00001}"#;

    fn sample() -> (Head, String) {
        let (mut head, payload) =
            (Head::default(), crate::rules::json::canonical_text(PAYLOAD).unwrap());
        let line = seal(&mut head, &payload, "2026-01-02T03:04:05Z".parse().unwrap());
        (head, line)
    }

    #[test]
    fn a_record_hashes_as_python_hashes_it() {
        assert_eq!(
            sample().0.record_hash,
            "c459d113e93483133c085d5b1471210faf2feebddd0d02bd57d33a5c4b3aea9f"
        );
    }

    #[test]
    fn spelling_does_not_matter_to_a_hash() {
        let respelled = format!(
            "\u{feff}\r\n {}",
            sample().1.replace("71.5", " 71.50").replace("\\u00e9", "é").replace('\n', "\r\n")
        );
        assert!(matches!(
            lines(respelled.as_bytes()).collect::<Vec<_>>()[..],
            [(2, _, Line::Sealed(_))]
        ));
    }

    #[test]
    fn no_mutation_passes_as_another_record() {
        let (head, line) = sample();
        for mutated in tornado_testkit::mutations(line.as_bytes()) {
            for (.., line) in lines(&mutated) {
                assert!(!matches!(line, Line::Sealed(sealed) if sealed.head != head));
            }
        }
    }
}
