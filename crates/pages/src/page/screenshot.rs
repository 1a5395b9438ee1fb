//! `screenshot`

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::{fmt, fs, io};

use agentic_tabs_bridge::lock;
use agentic_tabs_engine::paging::is_default;
use agentic_tabs_engine::{
    Arguments, Capability, Command, Context, Effect, Preset, StepTrait, invalid,
};
use agentic_tabs_planner::TabId;
use agentic_tabs_protocol::calls::page::{ImageFormat, TakeScreenshot};
use agentic_tabs_protocol::{ErrorCode, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::target::TargetArg;
use super::visit::Visit;

const KEPT_FILES: usize = 100;
const SCREENSHOT_MS: u32 = 10_000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Screenshot {
    tab_id: Option<TabId>,
    target: Option<TargetArg>,
    full_page: bool,
    /// Draw each control's ref on it
    marks: bool,
    format: Option<ImageFormat>,
    /// Also return the image itself
    inline: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Picture {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<PathBuf>,
    width: u32,
    height: u32,
    /// Image pixels to a CSS pixel.
    scale: f64,
    /// The page is taller than an image may be.
    #[serde(skip_serializing_if = "is_default")]
    cut: bool,
}

/// The files that were saved, oldest first.
#[derive(Default)]
struct Screenshots(Mutex<VecDeque<PathBuf>>);

impl Screenshots {
    /// Saves a temporary file that only its owner can read.
    fn save(&self, base64: &str, format: ImageFormat) -> io::Result<PathBuf> {
        let suffix = match format {
            ImageFormat::Jpeg => ".jpg",
            ImageFormat::Png => ".png",
        };
        let bytes = data_encoding::BASE64.decode(base64.as_bytes()).map_err(io::Error::other)?;
        let mut file =
            tempfile::Builder::new().prefix("agentic-tabs-").suffix(suffix).tempfile()?;
        file.write_all(&bytes)?;
        let (_, path) = file.keep()?;
        let mut saved = lock(&self.0);
        saved.push_back(path.clone());
        if saved.len() > KEPT_FILES {
            drop(saved.pop_front().map(fs::remove_file));
        }
        Ok(path)
    }
}

impl Command for Screenshot {
    const NAME: &'static str = "screenshot";
    const SUMMARY: &'static str =
        "Save an image of a tab's viewport, full page or one target, and return its path.";
    const EXAMPLE: &'static str = r#"{"inline": true}"#;
    const EFFECT: Effect = Effect::Read;
    const NEEDS: Preset = Preset::ReadOnly;
    const ERRORS: &'static [ErrorCode] = super::READ_ERRORS;
    const SIMILAR_NAMES: &'static [&'static str] = &["take_screenshot"];
    const USES: &'static [Capability] = &[Capability::Read];
    const STEP_TRAITS: &'static [StepTrait] = &[StepTrait::ReadsPage, StepTrait::Exploratory];
    type Output = Picture;

    fn normalize(args: &mut Arguments) {
        args.rename("includeDataUrl", "inline");
    }

    fn validate(&self) -> Result<(), Fault> {
        match self.full_page && self.target.is_some() {
            true => Err(invalid("Pass target or fullPage, not both.")),
            false => Ok(()),
        }
    }

    async fn run(self, cx: &Context) -> Result<Picture, Fault> {
        let visit = Visit::for_read(cx, self.tab_id).await?;
        let (options, target) =
            (visit.options(SCREENSHOT_MS), self.target.as_ref().map(TargetArg::target));
        let Self { full_page, marks, .. } = self;
        let format = self.format.unwrap_or_default();
        let image = visit.ask(TakeScreenshot { options, target, full_page, marks, format }).await?;
        // Some clients drop images, so the file is there in any case.
        let path = match cx.engine.state::<Screenshots>().save(&image.base64, format) {
            Ok(path) => Some(path),
            Err(_) if self.inline => None,
            Err(error) => {
                let text = format!("The image could not be saved: {error}. Pass inline.");
                return Err(ErrorCode::StorageFailed.fault(text));
            }
        };
        if self.inline {
            cx.attach_image(image.base64)?;
        }
        Ok(Picture {
            path,
            width: image.width,
            height: image.height,
            scale: image.scale,
            cut: image.cut,
        })
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Screenshot, {}x{}", self.width, self.height)?;
        if self.scale < 1.0 {
            write!(f, ", scaled by {:.2}", self.scale)?;
        }
        if self.cut {
            write!(f, ", of the top of a longer page")?;
        }
        self.path.iter().try_for_each(|path| write!(f, ": {}", path.display()))
    }
}
