//! Turning sessions on, bringing back a window, and erasing the record.

use super::*;

#[tokio::test]
async fn a_closed_window_comes_back_and_the_record_is_erased() -> Result<()> {
    let dashboard = &Dashboard::start().await?;
    let (page, World { chromium, product, .. }) = (&dashboard.page, &dashboard.world);
    dashboard.go("Sessions").await?;
    page.press("Save sessions").await?;
    page.shows("Open now").await?;

    chromium
        .probe("await chrome.windows.remove((await tab('http://b.test/markup')).windowId)")
        .await?;
    page.shows("Closed window").await?;
    page.eval("[...document.querySelectorAll('.fold')].forEach((fold) => fold.click())").await?;
    dashboard.expect_markup_as_text().await?;
    page.expect_accessible("sessions").await?;
    page.press("Restore 3 tabs: Closed window").await?;
    dashboard.notices("opening 2 tabs").await?;
    // The other window shows its third page.
    assert_eq!(
        dashboard.shape().await?,
        ["*mail.test/inbox b.test/markup", "b.test/2 a.test/1 a.test/2"]
    );

    page.press("Save sessions").await?;
    page.shows("Nothing new is recorded").await?;
    page.expect_accessible("sessions-off").await?;
    ensure!(product.stored()?.contains("a.test/2"));
    page.press("Erase it now").await?;
    page.shows("No saved sessions").await
}
