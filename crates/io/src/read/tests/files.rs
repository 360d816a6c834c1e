//! Folders, zstd and the limits on size.

use super::*;
use crate::read::input_files;

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn a_folder_is_its_visible_files_in_order() {
    let (folder, paths) =
        save(&[("b.dat", b"3\n"), ("a.dat", b"1 2\n"), (".c", b"4\n"), ("~$b.xlsx", b"\0")]);
    let whole = [folder.path().to_owned()];
    assert_eq!(input_files(&whole).unwrap(), [paths[1].clone(), paths[0].clone()]);
    assert_eq!(shown(read(&whole, &no_options())), "1+2 / 3");

    let (folder, _) = save(&[(".hidden", b"1\n")]);
    assert_refused(read(&[folder.path().to_owned()], &no_options()), Blame::Input, "no files");
}

#[test]
fn zstd_is_known_by_content_and_must_be_whole() {
    let skippable = b"\x50\x2A\x4D\x18\x01\0\0\0x".to_vec();
    let joined = [skippable, zstd(b"1 2\n"), zstd(b"2 3 4\n")].concat();
    assert_eq!(shown(load("a", &joined, &no_options())), "1+2 / 2+3+4");
    let cut = load("a", &joined[..joined.len() - 2], &no_options());
    assert_refused(cut, Blame::Input, "the zstd data is cut short");
}

#[test]
fn a_compression_bomb_is_refused() {
    let row = format!("1 2{}\n", " ".repeat(1020));
    let bomb = zstd(row.repeat(1 << 10).as_bytes()).repeat(1000);
    let error = load("a", bomb, &no_options()).unwrap_err();
    assert!(error.is_limit() && error.to_string().contains("500 times its size"), "{error}");
}

#[test]
fn an_endless_row_is_refused() {
    let error = load("a", zstd(&[b'x'; 1 << 20]).repeat(1000), &no_options()).unwrap_err();
    assert!(error.is_limit(), "{error}");
}
