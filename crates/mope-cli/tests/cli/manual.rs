use crate::mope;

#[test]
fn completions_and_the_manual_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = mope(&["completions", shell], "").ok();
        assert!(script.contains("audit") && script.contains("breached"), "{shell}");
    }
    let page = mope(&["manual"], "").ok();
    assert!(page.contains(".TH mope 1") && page.contains(".SS \"mope audit\""));
    assert!(page.contains(r"\-\-reveal") && !page.contains("STRAY"));
}
