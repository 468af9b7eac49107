"""What format 2 of the gradebook adds for the server."""

# SQLite can't change a CHECK, so the table is made again.
SQL = """
ALTER TABLE tokens RENAME TO first_tokens;
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, role TEXT NOT NULL, student TEXT REFERENCES students,
    label TEXT NOT NULL DEFAULT '', issued_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    revoked INTEGER NOT NULL DEFAULT 0, kind TEXT NOT NULL DEFAULT 'link', expires_at TEXT,
    CHECK ((role = 'student') = (student IS NOT NULL))
);
INSERT INTO tokens SELECT *, 'link', NULL FROM first_tokens;
DROP TABLE first_tokens
"""
