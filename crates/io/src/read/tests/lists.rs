//! The files of weights and of terms.

use std::path::Path;

use super::*;
use crate::{read_memberships, read_weights};

fn with<T>(reader: fn(&Path) -> Result<T, ReadError>, text: &str) -> Result<T, String> {
    reader(&save(&[("a.csv", text.as_bytes())]).1[0]).map_err(|error| error.to_string())
}

#[test]
fn weights_are_the_same_however_they_were_saved() {
    for text in [
        "name,weight\nrye bread,0.5\ntea,2\n",
        "rye bread;0,5\r\n\r\ntea;2",
        "Margins\n\nItem\tWeight\nrye bread\t.5\ntea\t2\n",
        ",product,weight\n0,rye bread,0.5\n1,tea,2\n",
        "weight,name,note\n\"0,5\",rye bread,x\n2,tea,\n",
    ] {
        let expected = vec![("rye bread".to_owned(), 0.5), ("tea".to_owned(), 2.0)];
        assert_eq!(with(read_weights, text), Ok(expected), "{text}");
    }
}

#[test]
fn a_bad_weight_is_named_and_placed() {
    for (text, mention) in [
        ("tea,1\n\njam,-1\n", "a.csv, line 3, column weight: \"-1\" is negative"),
        ("tea,NaN\n", "line 1, column weight: \"NaN\""),
        ("tea,much\njam,1\n", "line 1, column weight: \"much\""),
        ("tea,1\njam,1\ntea,2\n", "line 3: \"tea\" is already on line 1"),
        ("tea,1\njam,0,5\n", "line 2: expected 2 cells"),
        ("name,weight\n", "no rows"),
    ] {
        let error = with(read_weights, text).unwrap_err();
        assert!(error.contains(mention), "{error}");
    }
}

#[test]
fn an_empty_or_infinite_outer_corner_opens_its_side() {
    let text =
        "attribute,term,a,b,c,d\nage,young,,,20,30\nage,mid,20,30,30,60\nage,old,30,60,70,inf\n";
    let terms = with(read_memberships, text).unwrap();
    let at = |age| terms.iter().map(|term| term.shape.membership(age)).collect::<Vec<_>>();
    assert_eq!([at(-5.0), at(25.0), at(99.0)], [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn a_malformed_or_repeated_term_names_its_line() {
    for row in
        ["x,b,1,3,2,4", "x,b,1,,3,4", "x,b,1,2,3", "x,b,1,nan,3,4", "x,b,1,inf,,", "x,a,1,2,3,4"]
    {
        let error = with(read_memberships, &format!("x,a,0,1,2,3\n{row}\n")).unwrap_err();
        assert!(error.contains("a.csv, line 2"), "{error}");
    }
}
