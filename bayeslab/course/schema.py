"""The gradebook's format. To change it, append a step; never edit one that has been released."""

from bayeslab.course import schema_lms, schema_marking, schema_server

FIRST = """
CREATE TABLE course (id TEXT NOT NULL);
INSERT INTO course VALUES (lower(hex(randomblob(8))));

CREATE TABLE students (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL, enrolled INTEGER NOT NULL,
    aliases TEXT NOT NULL, identity TEXT NOT NULL
);
CREATE TABLE rosters (
    id INTEGER PRIMARY KEY, lms TEXT NOT NULL, file_name TEXT NOT NULL, assignment TEXT,
    data BLOB NOT NULL
);
CREATE TABLE matches (
    assignment TEXT NOT NULL, label TEXT NOT NULL, student TEXT NOT NULL REFERENCES students,
    PRIMARY KEY (assignment, label)
);

CREATE TABLE files (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, assignment TEXT NOT NULL,
    token TEXT NOT NULL, source TEXT NOT NULL, stored_at TEXT NOT NULL, arrived_at TEXT,
    stated_at TEXT, late_flag INTEGER, prefix TEXT NOT NULL, unused TEXT NOT NULL,
    label TEXT NOT NULL, UNIQUE (assignment, student, token)
);
CREATE TABLE work (
    id INTEGER PRIMARY KEY, submission INTEGER NOT NULL REFERENCES submissions,
    exercise TEXT NOT NULL, file_name TEXT NOT NULL, digest TEXT NOT NULL REFERENCES files,
    sequence INTEGER NOT NULL, variant INTEGER
);
CREATE INDEX work_by_submission ON work (submission);
CREATE TABLE verdicts (
    work INTEGER PRIMARY KEY REFERENCES work, version TEXT NOT NULL, faulty INTEGER NOT NULL,
    result BLOB NOT NULL
);
CREATE TABLE outlines (exercise TEXT PRIMARY KEY, blank BLOB NOT NULL);

CREATE TABLE marks (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, assignment TEXT NOT NULL,
    exercise TEXT NOT NULL, part TEXT NOT NULL, points REAL, comment TEXT NOT NULL,
    author TEXT NOT NULL, made_at TEXT NOT NULL, through INTEGER NOT NULL, digest TEXT, answer TEXT
);
CREATE INDEX marks_by_student ON marks (assignment, student);
CREATE TABLE extensions (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL REFERENCES students, assignment TEXT NOT NULL,
    due TEXT, comment TEXT NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL
);
CREATE INDEX extensions_by_student ON extensions (assignment, student);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, role TEXT NOT NULL CHECK (role IN ('student', 'instructor')),
    student TEXT REFERENCES students, label TEXT NOT NULL DEFAULT '',
    issued_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, revoked INTEGER NOT NULL DEFAULT 0,
    CHECK ((role = 'student') = (student IS NOT NULL))
)
"""

# `roster --erase` and `rename` reach every column that is called `student` or `assignment`.
SECOND = """
ALTER TABLE course ADD COLUMN just_upgraded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE course ADD COLUMN secret_digest TEXT;
ALTER TABLE course ADD COLUMN highest_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN sections TEXT NOT NULL DEFAULT '[]';
CREATE INDEX students_not_enrolled ON students (id) WHERE NOT enrolled;
ALTER TABLE submissions ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN download TEXT NOT NULL DEFAULT '';
ALTER TABLE submissions ADD COLUMN searched_for TEXT NOT NULL DEFAULT '[]';
ALTER TABLE submissions ADD COLUMN group_name TEXT NOT NULL DEFAULT '';
ALTER TABLE submissions ADD COLUMN listed_at TEXT;
ALTER TABLE submissions ADD COLUMN presumed_at TEXT;
ALTER TABLE verdicts ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE verdicts ADD COLUMN libraries TEXT NOT NULL DEFAULT '';
ALTER TABLE work ADD COLUMN helpers TEXT NOT NULL DEFAULT '';
ALTER TABLE work ADD COLUMN draw TEXT;
ALTER TABLE work ADD COLUMN as_is INTEGER NOT NULL DEFAULT 0;

CREATE TABLE helper_files (
    work INTEGER NOT NULL REFERENCES work ON DELETE CASCADE, path TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES files, PRIMARY KEY (work, path)
);
CREATE TABLE draws (
    assignment TEXT NOT NULL, exercise TEXT NOT NULL, draw TEXT NOT NULL,
    PRIMARY KEY (assignment, exercise)
);
CREATE TABLE former_names (name TEXT PRIMARY KEY, assignment TEXT NOT NULL);
CREATE TABLE group_members (
    assignment TEXT NOT NULL, student TEXT NOT NULL REFERENCES students, name TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
CREATE INDEX group_members_by_name ON group_members (assignment, name);
CREATE TABLE assistants (name TEXT PRIMARY KEY, sections TEXT NOT NULL);
CREATE TABLE showings (
    assignment TEXT NOT NULL, student TEXT REFERENCES students, shown_at TEXT NOT NULL
);
CREATE INDEX showings_by_student ON showings (assignment, student);
CREATE TABLE withdrawals (
    id INTEGER PRIMARY KEY, submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    withdrawn INTEGER NOT NULL, comment TEXT NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL
);
CREATE TABLE credits (
    id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, exercise TEXT NOT NULL, part TEXT NOT NULL,
    given INTEGER NOT NULL, comment TEXT NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL
);
CREATE TABLE kept_sections (
    assignment TEXT NOT NULL, student TEXT NOT NULL REFERENCES students, section TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
CREATE TABLE changes (revision INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT NOT NULL UNIQUE);

UPDATE outlines SET blank = json_set(CAST(blank AS TEXT), '$.version', '');
UPDATE course SET just_upgraded = (SELECT user_version FROM pragma_user_version)
"""

# Step n takes a gradebook from version n - 1 to version n.
MIGRATIONS = [FIRST, ";".join([SECOND, schema_marking.SQL, schema_lms.SQL, schema_server.SQL])]
