//! Self-contained HTML pages, charts and terminal tables.
