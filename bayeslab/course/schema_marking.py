"""What format 2 of the gradebook adds for marks and rubrics."""

_WORK_UNDER_THE_MARK = """submissions s JOIN work w ON w.submission = s.id
    AND s.assignment = marks.assignment AND s.student = marks.student
    AND w.exercise = marks.exercise"""

# In format 1, new work set a mark aside. Where it did, the mark stays aside, so totals don't move.
SQL = f"""
ALTER TABLE marks ADD COLUMN out_of REAL NOT NULL DEFAULT 0;
ALTER TABLE marks ADD COLUMN replaced REAL NOT NULL DEFAULT 0;
ALTER TABLE marks ADD COLUMN shown TEXT NOT NULL DEFAULT '';
ALTER TABLE marks ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE marks ADD COLUMN lapsed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE marks ADD COLUMN items TEXT NOT NULL DEFAULT '';
UPDATE marks SET lapsed = EXISTS (
    SELECT 1 FROM {_WORK_UNDER_THE_MARK} WHERE w.id > through AND w.digest IS NOT marks.digest
);
UPDATE marks SET (out_of, replaced) = (
    SELECT coalesce(max(json_extract(p.value, '$.max_points')), 0),
        coalesce(max(json_extract(p.value, '$.points')), 0)
    FROM {_WORK_UNDER_THE_MARK} JOIN verdicts v ON v.work = w.id,
        json_each(CAST(v.result AS TEXT), '$.parts') p
    WHERE w.digest = marks.digest AND json_extract(p.value, '$.id') = marks.part
);

CREATE TABLE rubric_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, question TEXT NOT NULL,
    number INTEGER NOT NULL, points REAL NOT NULL, out_of REAL NOT NULL, comment TEXT NOT NULL,
    author TEXT NOT NULL, removed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX rubric_items_by_assignment ON rubric_items (assignment, question);
CREATE TABLE reservations (
    assignment TEXT NOT NULL, question TEXT NOT NULL, student TEXT NOT NULL REFERENCES students,
    marker TEXT NOT NULL, until REAL NOT NULL, PRIMARY KEY (assignment, question, student)
);
CREATE TABLE readings (
    assignment TEXT NOT NULL, student TEXT NOT NULL REFERENCES students, question TEXT NOT NULL,
    reader TEXT NOT NULL, work INTEGER NOT NULL REFERENCES work ON DELETE CASCADE,
    newest_mark INTEGER NOT NULL, PRIMARY KEY (assignment, student, question, reader)
);
CREATE TABLE review_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT NOT NULL REFERENCES students,
    assignment TEXT NOT NULL, question TEXT NOT NULL, reason TEXT NOT NULL, made_at TEXT NOT NULL,
    reply TEXT, author TEXT
);
CREATE INDEX review_requests_by_student ON review_requests (assignment, student);
CREATE TABLE explanations (
    work INTEGER PRIMARY KEY REFERENCES work ON DELETE CASCADE, verdict TEXT NOT NULL,
    parts BLOB NOT NULL
);
CREATE TABLE behaviour_comments (
    assignment TEXT NOT NULL, question TEXT NOT NULL, behaviour TEXT NOT NULL,
    comment TEXT NOT NULL, author TEXT NOT NULL, PRIMARY KEY (assignment, question, behaviour)
)
"""
