//! Applying a pack's delta to its base (gitformat-pack, "Deltified representation").

/// Makes `object` what `delta` makes of `base`. None if it is damaged or would be over `limit` bytes.
pub(super) fn apply(
    base: &[u8],
    mut delta: &[u8],
    limit: usize,
    object: &mut Vec<u8>,
) -> Option<()> {
    let (base_size, size) = (take_size(&mut delta)?, take_size(&mut delta)?);
    if base_size != base.len() || size > limit {
        return None;
    }
    object.clear();
    while let Some(&instruction) = delta.split_off_first() {
        let piece = match instruction {
            0 => return None,
            1..0x80 => delta.split_off(..usize::from(instruction))?,
            _ => {
                let start = take_sparse(&mut delta, instruction & 0xf)?;
                let length = take_sparse(&mut delta, (instruction >> 4) & 0x7)?;
                base.get(start..)?.get(..if length == 0 { 0x10000 } else { length })?
            }
        };
        if piece.len() > size - object.len() {
            return None;
        }
        object.extend_from_slice(piece);
    }
    (object.len() == size).then_some(())
}

/// Seven bits a byte, lowest first, for as long as the top bit is set.
fn take_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0_u64;
    for shift in (0..63).step_by(7) {
        let byte = *delta.split_off_first()?;
        size |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return size.try_into().ok();
        }
    }
    None
}

/// A little-endian number of which only the bytes flagged in `present` are stored.
fn take_sparse(delta: &mut &[u8], present: u8) -> Option<usize> {
    let mut number = 0;
    for place in 0..4 {
        if present & (1 << place) != 0 {
            number |= usize::from(*delta.split_off_first()?) << (8 * place);
        }
    }
    Some(number)
}

#[cfg(test)]
mod tests {
    use tornado_testkit::mutations;

    fn apply(base: &[u8], delta: &[u8], limit: usize) -> Option<Vec<u8>> {
        let mut object = b"left over".to_vec();
        super::apply(base, delta, limit, &mut object).map(|()| object)
    }

    const BASE: &[u8] = b"hello, world";
    const DELTA: &[u8] = b"\x0c\x0b\x91\x07\x05\x01 \x90\x05";

    #[test]
    fn copies_and_inserts() {
        assert_eq!(apply(BASE, DELTA, 100).unwrap(), b"world hello");
    }

    #[test]
    fn a_copy_of_length_zero_means_64_kib() {
        let base = vec![7; 0x10000];
        assert_eq!(apply(&base, b"\x80\x80\x04\x80\x80\x04\x80", 1 << 20), Some(base));
    }

    #[test]
    fn damage_is_refused() {
        assert_eq!(apply(b"another base!", DELTA, 100), None);
        assert_eq!(apply(BASE, DELTA, 10), None);
        assert_eq!(apply(BASE, b"\x0c\x05\x91\x08\x05", 100), None);
        for end in 0..DELTA.len() {
            assert_eq!(apply(BASE, &DELTA[..end], 100), None);
        }
    }

    #[test]
    fn any_delta_keeps_to_the_limit() {
        for delta in mutations(DELTA) {
            assert!(apply(BASE, &delta, 100).is_none_or(|object| object.len() <= 100));
        }
    }
}
