//! Rating with an offline model that is no meter, and so has only a guess number to give.

use mope::Level;
use mope_lab::offline::Model;
use serde_json::json;

/// The model's own Monte Carlo guess number, as a line of JSON or of English.
pub fn report(model: &Model, id: &str, password: &str, json: bool) -> String {
    let rated = model.score(&[password])[0];
    let guesses_log10 = rated.map(|rated| rated.guesses_log10);
    if json {
        let object = json!({
            "guesses_log10": guesses_log10,
            "score": guesses_log10.map(mope::score),
            "level": guesses_log10.map(Level::of),
            "log_probability": rated.map(|rated| rated.log_probability),
            "model": id,
        });
        return format!("{object}\n");
    }
    match guesses_log10 {
        Some(log10) => format!("This model needs about 10^{log10:.1} guesses.\n"),
        None => "This model never guesses the password, which does not make it strong.\n".into(),
    }
}
