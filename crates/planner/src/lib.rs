//! Pure planning for browser tabs.
