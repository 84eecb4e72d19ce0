"""One reader for every table: find it, tell its shape, and give its columns their roles."""
