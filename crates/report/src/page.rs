//! Puts the markup, the style, the scripts and the data into one file.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

const MARKUP: &str = include_str!("../assets/page.html");
const STYLE: &str = include_str!("../assets/page.css");
/// The files share one scope, and each uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../assets/text.js"),
    include_str!("../assets/data.js"),
    include_str!("../assets/state.js"),
    include_str!("../assets/elements.js"),
    include_str!("../assets/scales.js"),
    include_str!("../assets/summary.js"),
    include_str!("../assets/table.js"),
    include_str!("../assets/chosen.js"),
    include_str!("../assets/timeline.js"),
    include_str!("../assets/scatter.js"),
    include_str!("../assets/graph.js"),
    include_str!("../assets/terms.js"),
    include_str!("../assets/main.js"),
);

/// The policy admits our own style and script, by their hashes, and no request of any kind.
pub(crate) fn write(json: &str, out: &mut impl Write) -> io::Result<()> {
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; \
         style-src '{}'; script-src '{}'",
        hash(STYLE),
        hash(SCRIPT)
    );
    let page = MARKUP.replace("{policy}", &policy).replace("{style}", STYLE);
    let page = page.replace("{script}", SCRIPT);
    let (before, after) = page.split_once("{data}").expect("the markup has a place for the data");
    // Only a `<` can end a script element, and in JSON it occurs only within strings.
    [before, &json.replace('<', r"\u003c"), after]
        .iter()
        .try_for_each(|part| out.write_all(part.as_bytes()))
}

fn hash(text: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(hmac_sha256::Hash::hash(text.as_bytes())))
}
