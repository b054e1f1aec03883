//! Keeps text from running as a formula in a spreadsheet, in a way that can be undone.

/// Puts an apostrophe before whatever could start a formula. A spreadsheet set to split at
/// semicolons starts a new cell after each, so those places count too.
pub fn spreadsheet_safe(text: &str) -> String {
    let escape =
        |part: &str| if needs_apostrophe(part) { format!("'{part}") } else { part.to_owned() };
    text.split(';').map(escape).collect::<Vec<_>>().join(";")
}

pub fn original(cell: &str) -> String {
    let parts = cell
        .split(';')
        .map(|part| part.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(part));
    parts.collect::<Vec<_>>().join(";")
}

/// The apostrophe is here so that text which starts with one comes back whole.
fn needs_apostrophe(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''])
}
