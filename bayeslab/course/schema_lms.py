"""What format 2 of the gradebook adds for LTI."""

SQL = """
CREATE TABLE lti_key (private_key TEXT NOT NULL);
CREATE TABLE lti_spent (token TEXT PRIMARY KEY, expires_at REAL NOT NULL);
CREATE INDEX lti_spent_by_expiry ON lti_spent (expires_at);
CREATE TABLE lti_platforms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, issuer TEXT NOT NULL, client_id TEXT NOT NULL,
    registration BLOB NOT NULL, paused_until REAL NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '', UNIQUE (issuer, client_id)
);
CREATE TABLE lti_classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    platform INTEGER NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    context TEXT NOT NULL, title TEXT NOT NULL, members_url TEXT NOT NULL DEFAULT '',
    columns_url TEXT NOT NULL DEFAULT '', columns_scope TEXT NOT NULL DEFAULT '',
    read_at REAL, read_again_at REAL NOT NULL DEFAULT 0, problem TEXT NOT NULL DEFAULT '',
    UNIQUE (platform, context)
);
CREATE TABLE lti_accounts (
    platform INTEGER NOT NULL REFERENCES lti_platforms ON DELETE CASCADE, subject TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    PRIMARY KEY (platform, subject), UNIQUE (platform, student)
);
CREATE TABLE lti_staff (
    platform INTEGER NOT NULL REFERENCES lti_platforms ON DELETE CASCADE, subject TEXT NOT NULL,
    name TEXT NOT NULL UNIQUE, PRIMARY KEY (platform, subject)
);
CREATE TABLE lti_members (
    class INTEGER NOT NULL REFERENCES lti_classes ON DELETE CASCADE,
    student TEXT NOT NULL REFERENCES students, PRIMARY KEY (student, class)
);
CREATE TABLE lti_doubts (
    class INTEGER NOT NULL REFERENCES lti_classes ON DELETE CASCADE, subject TEXT NOT NULL,
    doubt BLOB NOT NULL, PRIMARY KEY (class, subject)
);
CREATE TABLE lti_columns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES lti_classes ON DELETE CASCADE,
    assignment TEXT NOT NULL, url TEXT NOT NULL, UNIQUE (class, url)
);
CREATE TABLE lti_outbox (
    grade_column INTEGER NOT NULL REFERENCES lti_columns ON DELETE CASCADE,
    student TEXT NOT NULL REFERENCES students, state TEXT NOT NULL, score REAL,
    maximum REAL NOT NULL, delivered TEXT NOT NULL, attempts INTEGER NOT NULL, due_at REAL,
    problem TEXT NOT NULL, PRIMARY KEY (grade_column, student)
);
CREATE INDEX lti_outbox_by_due ON lti_outbox (due_at) WHERE due_at IS NOT NULL
"""
