use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 7] = ["music", "input", "advisor", "output", "play", "cli", "internals"];

#[test]
fn no_folder_uses_one_below_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        let entries = walkdir::WalkDir::new(Path::new("src").join(layer)).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let below = LAYERS[place + 1..].iter().find(|below| text.contains(&format!("crate::{below}")));
            assert_eq!(below, None, "{}", file.path().display());
        }
    }
}
