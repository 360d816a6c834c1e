//! Where tables and plots go: into the docs, or under `target/` for a quick run.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::Scale;
use crate::table::Table;

const PAGE: &str = "docs/experiments.md";

/// Writes each table as CSV, SVG and Markdown, and gives the folder. The Markdown of a full run
/// replaces the old table in the page.
pub(crate) fn write(tables: &[Table], scale: Scale) -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace")?;
    let parent = match scale {
        Scale::Full => "docs".into(),
        Scale::Quick => env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()),
    };
    let folder = root.join(parent).join("experiments");
    fs::create_dir_all(&folder)?;
    let mut page = fs::read_to_string(root.join(PAGE)).context(PAGE)?;
    for table in tables {
        let file = |extension| folder.join(table.name).with_extension(extension);
        table.write_csv(&file("csv"))?;
        if let Some(plot) = &table.plot {
            plot.draw(table, &file("svg"))?;
        }
        // A quick run does this too, so that it finds a table that has no place in the page.
        page = replace_table(&page, table.name, &table.markdown())?;
        match scale {
            Scale::Full => fs::write(root.join(PAGE), &page)?,
            Scale::Quick => fs::write(file("md"), table.markdown())?,
        }
    }
    Ok(folder)
}

fn replace_table(page: &str, name: &str, markdown: &str) -> Result<String> {
    let (open, close) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let missing = || format!("{PAGE} needs the lines {open} and {close}");
    let (before, rest) = page.split_once(&open).with_context(missing)?;
    let (_, after) = rest.split_once(&close).with_context(missing)?;
    Ok(format!("{before}{open}\n\n{markdown}\n{close}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_table_is_replaced() {
        let page = "Text\n<!-- a -->\nold\n<!-- /a -->\n<!-- a-b -->\nother\n<!-- /a-b -->\n";
        assert_eq!(replace_table(page, "a", "new\n").unwrap(), page.replace("old", "\nnew\n"));
        assert!(replace_table(page, "b", "new\n").is_err());
    }
}
