//! The network that ranks a new password among the tweaks of the old.

use std::sync::LazyLock;

use crate::{Error, ModelId};

#[cfg(feature = "tweak-model")]
const EMBEDDED: Option<&[u8]> = Some(include_bytes!("../../model/tweaks.mope"));
#[cfg(not(feature = "tweak-model"))]
const EMBEDDED: Option<&[u8]> = None;

/// A model of how people change a password, for [`Meter::with_tweaks`](crate::Meter::with_tweaks).
#[derive(Clone, Debug)]
pub struct TweakModel(pub(crate) mope_core::tweak::TweakModel);

impl TweakModel {
    /// The model that ships with this release, unless the cargo feature `tweak-model` is off.
    pub fn builtin() -> Option<&'static Self> {
        static BUILTIN: LazyLock<Option<TweakModel>> = LazyLock::new(|| {
            EMBEDDED
                .map(|bytes| TweakModel::from_bytes(bytes).expect("the built-in model is whole"))
        });
        BUILTIN.as_ref()
    }

    /// The file of the [`builtin`](Self::builtin) model.
    pub fn builtin_file() -> Option<&'static [u8]> {
        EMBEDDED
    }

    /// Opens a file that `mope distill` made of an online model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        mope_core::tweak::TweakModel::from_bytes(bytes).map(Self)
    }

    /// The model's id.
    pub fn id(&self) -> ModelId {
        ModelId::of([self.0.id()])
    }
}
