//! Tells an edit from a formatter's work. JavaScript and jq save `10.0` as `10`, which is the same
//! value and hashes differently.

use tornado_base::sha256;

use super::Object;
use super::lenient::parts;

/// Each one more doubles the spellings to try.
const MOST_WHOLE_NUMBERS: usize = 12;

/// Whether two canonical texts hold the same values.
pub fn has_same_values(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    if one.starts_with(['{', '[']) && one.get(..1) == other.get(..1) {
        let [one, other] = [one, other].map(|text| parts(text).unwrap_or_default());
        return one.len() == other.len()
            && one.iter().zip(other).all(|(one, other)| has_same_values(one, other));
    }
    // Two long integers can differ and still round to one double.
    !(is_integer(one) && is_integer(other))
        && one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
}

/// The spelling of a canonical text that has this hash, where only whole numbers may differ.
pub fn as_hashed(canonical: &str, hash: &str) -> Option<String> {
    let mut ends = Vec::new();
    let start = canonical.as_ptr().addr();
    let mut pending = vec![canonical];
    while let Some(value) = pending.pop() {
        if is_integer(value) {
            ends.push(value.as_ptr().addr() - start + value.len());
        } else if value.starts_with('{') {
            pending.extend(Object::of(value).members().map(|(_, value)| value));
        } else if value.starts_with('[') {
            pending.extend(parts(value)?);
        }
    }
    if ends.len() > MOST_WHOLE_NUMBERS {
        ends.clear();
    }
    // From the back, so that no insertion moves the place of the next.
    ends.sort_by(|a, b| b.cmp(a));
    let spelling = |choice: u32| {
        let mut text = canonical.to_string();
        for (_, end) in ends.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1) {
            text.insert_str(*end, ".0");
        }
        text
    };
    (0..1 << ends.len()).map(spelling).find(|text| sha256(text) == hash)
}

fn is_integer(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spelling_of_a_number_may_differ() {
        assert!(has_same_values(r#"{"a":[5.0,-0.0,1e+16]}"#, r#"{"a":[5,0,10000000000000000]}"#));
        for (one, other) in [
            ("[5.0]", "[5.1]"),
            ("[5.0]", r#"["5.0"]"#),
            ("[5]", "[5,5]"),
            (r#"{"a":5}"#, r#"["a",5]"#),
            (r#"{"5":1}"#, r#"{"5.0":1}"#),
            ("9007199254740993", "9007199254740992"),
        ] {
            assert!(!has_same_values(one, other), "{one} {other}");
        }
    }

    #[test]
    fn a_hash_finds_its_spelling_and_no_other_value() {
        let written = r#"{"a":1,"b":[2.0,{"c":-3.0}],"d":"4"}"#;
        let resaved = written.replace(".0", "");
        assert_eq!(as_hashed(&resaved, &sha256(written)).unwrap(), written);
        assert_eq!(as_hashed(&resaved.replace('2', "5"), &sha256(written)), None);
    }
}
