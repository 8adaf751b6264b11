//! The last step of `scripts/packs/rebuild`: writes `NAME.mope` for each built-in pack.
//!
//! ```text
//! cargo run --release -p mope-lab --example build_packs -- SOURCES STUDENT FOLDER
//! ```

use std::path::PathBuf;

use mope_lab::{model, pack};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [sources, student, folder] = &arguments[..] else {
        return Err("give the sources' folder, the student and the output folder".into());
    };
    let student = model::open(student, &mope_nn::Cpu)?.into_offline()?;
    for pack in pack::builtin::build(sources, &student)? {
        std::fs::write(folder.join(format!("{}.mope", pack.name)), pack.to_bytes())?;
    }
    Ok(())
}
