//! A network's weights in a model file.

use mope_core::file::{Error, ModelFile, Writer};
use mope_nn::Layout;

/// Adds a flat vector of weights to a file, as one named tensor for each parameter.
pub fn write_weights(writer: &mut Writer, prefix: &str, layout: &Layout, weights: &[f32]) {
    for (name, param) in layout.params() {
        writer.put(&format!("{prefix}.{name}"), &[param.rows, param.cols], &weights[param.span()]);
    }
}

/// Reads what [`write_weights`] added.
pub fn read_weights(file: &ModelFile, prefix: &str, layout: &Layout) -> Result<Vec<f32>, Error> {
    let tensors = layout
        .params()
        .map(|(name, param)| file.get(&format!("{prefix}.{name}"), &[param.rows, param.cols]));
    Ok(tensors.collect::<Result<Vec<Vec<f32>>, _>>()?.concat())
}
