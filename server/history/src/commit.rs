//! A commit, parsed only as far as it is asked about.

use bstr::ByteSlice;

use crate::Id;
use crate::objects::Bytes;

#[derive(Clone)]
pub(crate) struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    /// The committer's, in seconds. As in git, an unreadable one is zero.
    pub time: i64,
    /// Whether it has parents that this clone lacks.
    pub is_cut: bool,
    pub bytes: Bytes,
}

impl Commit {
    pub fn parse(id: Id, bytes: Bytes) -> Option<Self> {
        let mut lines = bytes.lines().peekable();
        let tree = Id::from_hex(lines.next()?.strip_prefix(b"tree ")?).ok()?;
        let mut parents = Vec::new();
        while let Some(line) = lines.next_if(|line| line.starts_with(b"parent ")) {
            parents.push(Id::from_hex(&line[b"parent ".len()..]).ok()?);
        }
        let time = header(lines, b"committer ").and_then(time_of).unwrap_or(0);
        Some(Self { id, tree, parents, time, is_cut: false, bytes })
    }

    /// `Name <email>`.
    pub fn author(&self) -> String {
        self.decode(header(self.bytes.lines(), b"author ").map(person_of).unwrap_or_default())
    }

    pub fn committer(&self) -> &[u8] {
        header(self.bytes.lines(), b"committer ").map(person_of).unwrap_or_default()
    }

    pub fn is_committed_by_author(&self) -> bool {
        header(self.bytes.lines(), b"author ").map(person_of) == Some(self.committer())
    }

    /// The lines of the message that are not blank.
    pub fn message(&self) -> impl Iterator<Item = String> {
        let start = memchr::memmem::find(&self.bytes, b"\n\n").unwrap_or(self.bytes.len());
        let lines =
            self.bytes[start..].lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        lines.map(|line| self.decode(line))
    }

    fn decode(&self, text: &[u8]) -> String {
        if let Ok(text) = str::from_utf8(text) {
            return text.into();
        }
        let declared =
            header(self.bytes.lines(), b"encoding ").and_then(encoding_rs::Encoding::for_label);
        declared.unwrap_or(encoding_rs::UTF_8).decode(text).0.into_owned()
    }
}

fn header<'c>(lines: impl Iterator<Item = &'c [u8]>, name: &[u8]) -> Option<&'c [u8]> {
    lines.take_while(|line| !line.is_empty()).find_map(|line| line.strip_prefix(name))
}

fn person_of(signature: &[u8]) -> &[u8] {
    &signature[..signature.rfind_byte(b'>').map_or(0, |end| end + 1)]
}

fn time_of(signature: &[u8]) -> Option<i64> {
    let seconds =
        signature[person_of(signature).len()..].trim_ascii().split(|&byte| byte == b' ').next()?;
    seconds.to_str().ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use tornado_testkit::mutations;

    use super::*;

    const COMMIT: &[u8] = b"tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\n\
        parent 1111111111111111111111111111111111111111\n\
        author Ren\xe9 <r@example.com> 5 +0000\ncommitter C <c@example.com> 7 +0100\n\
        encoding ISO-8859-1\ngpgsig begin\n \n end\n\nparent 2020-01-01\tcaf\xe9\n\nbody\n";

    fn parse(bytes: &[u8]) -> Option<Commit> {
        Commit::parse(Id::null(gix::hash::Kind::Sha1), bytes.to_vec().into())
    }

    #[test]
    fn headers_end_where_the_message_starts() {
        let commit = parse(COMMIT).unwrap();
        assert_eq!((commit.parents.len(), commit.time), (1, 7));
        assert_eq!(commit.author(), "René <r@example.com>");
        assert_eq!(commit.message().collect::<Vec<_>>(), ["parent 2020-01-01\tcafé", "body"]);
    }

    #[test]
    fn any_bytes_give_a_commit_or_none() {
        for commit in mutations(COMMIT).filter_map(|bytes| parse(&bytes)) {
            assert!(commit.message().chain([commit.author()]).all(|line| !line.contains('\n')));
        }
    }
}
