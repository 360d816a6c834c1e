//! Text in other encodings than UTF-8.

use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::*;

fn given(encoding: &str) -> ReadOptions {
    ReadOptions { encoding: Some(encoding.to_owned()), ..as_baskets() }
}

#[test]
fn marks_tell_utf8_and_utf16() {
    let text = "\u{FEFF}thé;🍵\r\nthé\r\n";
    let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &little, &big] {
        assert_eq!(shown(load("a", bytes, &as_baskets())), "thé+🍵 / thé");
    }
    assert_eq!(shown(load("a", &little[2..], &given("UTF_16"))), "thé+🍵 / thé");
    let cut = load("a", &little[..little.len() - 1], &as_baskets());
    assert_refused(cut, Blame::Input, "is not UTF-16LE text");
}

#[test]
fn code_pages_are_guessed() {
    for (encoding, items) in [
        (WINDOWS_1252, "crème fraîche+Müsli+“café”"),
        (WINDOWS_1250, "żółty ser+mąka pszenna+śmietana"),
        (WINDOWS_1251, "молоко+чёрный хлеб+сметана"),
        (SHIFT_JIS, "おにぎり+緑茶+チョコレート"),
    ] {
        let text = items.replace('+', ",");
        let loaded = load("a", encoding.encode(&text).0, &as_baskets());
        assert!(loaded.as_ref().unwrap().reading.to_string().contains(encoding.name()));
        assert_eq!(shown(loaded), items);
    }
}

#[test]
fn the_first_accent_may_come_late_and_on_the_edge_of_a_block() {
    for length in (32 << 10) - 8..(32 << 10) + 2 {
        for last in [&b"caf\xE9,x"[..], "café,x".as_bytes()] {
            for blocks in [0, 3] {
                let mut text = b"a,b\n".repeat(length / 4 + blocks * (15 << 10));
                text.extend(b"\n".repeat(length % 4).iter().chain(last));
                let dataset = load("a", text, &as_baskets()).unwrap().dataset;
                assert_eq!(names(&dataset).pop().unwrap(), ["café", "x"]);
            }
        }
    }
}

#[test]
fn a_given_encoding_replaces_the_guess() {
    assert_eq!(shown(load("a", b"caf\xE9,x", &given("cp1251"))), "cafй+x");
    assert_refused(load("a", b"caf\xE9,x", &given("utf8")), Blame::Input, "is not UTF-8");
    assert_refused(load("a", b"caf\xE9,x", &given("sjis")), Blame::Input, "is not Shift_JIS");
    assert_refused(load("a", b"a", &given("morse")), Blame::Usage, "--encoding \"morse\"");
}
