//! Mistakes in `tornado.toml`.

use tornado_base::Finding;
use tornado_workspace::{Config, Document, Snapshot, config};

pub(crate) fn findings(snapshot: &Snapshot) -> Vec<Finding> {
    match snapshot.config_mistake() {
        Some(mistake) => vec![with_consequence(mistake)],
        None => config::read(snapshot).map(|text| misfits(snapshot, &text)).unwrap_or_default(),
    }
}

pub(crate) fn typed_findings(snapshot: &Snapshot, document: &Document) -> Option<Vec<Finding>> {
    let is_config = document.path.as_ref()?.as_bytes() == config::FILE.as_bytes();
    is_config.then(|| match Config::parse(document.text, snapshot.features()) {
        Err(mistake) => vec![with_consequence(*mistake)],
        Ok(_) => misfits(snapshot, document.text),
    })
}

fn misfits(snapshot: &Snapshot, text: &str) -> Vec<Finding> {
    snapshot.features().iter().flat_map(|feature| feature.misfit_settings(snapshot, text)).collect()
}

fn with_consequence(mistake: Finding) -> Finding {
    let message = format!(
        "{}. The last good configuration stays in force.",
        mistake.message.trim_end_matches('.')
    );
    Finding { message, ..mistake }
}

#[cfg(test)]
mod tests {
    use tornado_topology::rules::Config as Topology;

    use super::*;

    const SAMPLE: &str = r#"base = "main"
[history]
grain = "commit"
[topology]
roots = ["src", "packages/*/{a,b}[0-9]"]
language-roots.go = ["caf\u00e9"]
min-cluster-size = 4
show = "strong"
accepted = [{ path = "src", prefix = "tax", language = "rust", files = 3 }]
[[topology.dismiss]]
folder = "src"
reason = "fine" # as it is
[hunt]
default-value = 2.5
areas.storage = { paths = ["*/db"], value = 5 }
"#;

    #[test]
    fn a_damaged_file_is_refused_at_a_place_in_it_or_can_take_answers() {
        let parse = |text: &str| Config::parse(text, crate::FEATURES);
        parse(SAMPLE).unwrap();
        for bytes in tornado_testkit::mutations(SAMPLE.as_bytes()) {
            let text = String::from_utf8_lossy(&bytes);
            match parse(&text) {
                // Answers are added to the settings in this form.
                Ok(config) => {
                    let again = text.parse::<toml::Table>().unwrap().to_string();
                    assert_eq!(parse(&again).unwrap().of::<Topology>(), config.of::<Topology>());
                }
                Err(mistake) => {
                    let line = mistake.span.unwrap().start.line as usize;
                    assert!(!mistake.message.is_empty() && line <= text.lines().count(), "{text}");
                }
            }
        }
    }
}
