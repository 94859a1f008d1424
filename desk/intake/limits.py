"""How much one import takes. Each limit is well above what desks bring, and docs/formats.md lists them."""

MAX_FILE_BYTES = 8 * 2**30
"""Of a table, and of everything in an archive once unpacked."""
MAX_EXPANSION = 500
"""How many times its own size an archive may grow to, once it is past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 100 * 2**20
MAX_ARCHIVE_FILES = 500_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_TEXT = 2_000_000
"""Characters of a post, a claim or a document."""
MAX_RECORD = 50_000_000
"""Characters of one line or JSON value, which may hold pictures."""
MAX_NESTING = 64
MAX_PICTURES = 50
"""Of one post."""
SHEET_ROWS = 1_048_576
"""Excel's own limit."""
