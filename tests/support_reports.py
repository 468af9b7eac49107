"""LMS exports of the three students of support_course, and a reader for what comes back."""

import csv
import io
import json
import shutil

from support_course import write_tree

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 0 (5400),First (5501),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,3.00,10.00,(read only)
"Quill, Ada",40117,007001,ada,S1,3.00,,50
"Marsh, Bob",40118,007002,bob,S1,2.00,1.00,50
"O'Dell, Cy",40119,007003,cy,S2,1.00,7.00,50
"Student, Test",40999,,0123456789abcdef0123456789abcdef01234567,S1,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 73012,Ada Quill,ada@example.edu,Submitted,,100.00,Yes,\
"Monday, March 1, 2027, 9:15 PM",-,<p>See me</p>
Participant 73013,Bob Marsh,bob@example.edu,Submitted,,100.00,Yes,\
"Tuesday, March 2, 2027, 9:15 AM",-,
Participant 73014,Cy O'Dell,cy@example.edu,No submission,55.00,100.00,Yes,-,-,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Midterm [Total Pts: 50 Score] |660011"\t"HW 1 [Total Pts: 20 Score] |660012"
"Quill"\t"Ada"\t"ada"\t"007001"\t""\t"Yes"\t"41"\t"Needs Grading"
"Marsh"\t"Bob"\t"bob"\t"007002"\t""\t"Yes"\t"38"\t"Needs Grading"
"O'Dell"\t"Cy"\t"cy"\t"007003"\t""\t"Yes"\t"45"\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,\
First Points Grade <Numeric MaxPoints:5 Weight:10>,End-of-Line Indicator
#007001,#ada,Quill,Ada,ada@example.edu,,#
#007002,#bob,Marsh,Bob,bob@example.edu,,#
#007003,#cy,O'Dell,Cy,cy@example.edu,,#
"""
GRADESCOPE = """\
First Name,Last Name,SID,Email,Role
Ada,Quill,007001,ada@example.edu,Student
Bob,Marsh,007002,bob@example.edu,Student
Cy,O'Dell,007003,cy@example.edu,Student
"""


def rows_of(data, encoding="utf-8-sig", delimiter=","):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=delimiter))


def submit_to_gradescope(root, emails, files, time):
    """Lay a submission out as Gradescope does."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    write_tree(root / "submission", files)
    users = [{"email": email, "id": 1, "name": "A Student"} for email in emails]
    metadata = {"id": 1, "created_at": time, "users": users, "previous_submissions": []}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))


def translated(header, word, status, date):
    """Ada's and Cy's rows of a Moodle worksheet in another language."""
    return (
        f'{header}\n{word}73012,Ada Quill,ada@example.edu,{status},,"100,00",J,"{date}",-,Hej\n'
        f'{word}73014,Cy O\'Dell,cy@example.edu,{status},"55,00","100,00",J,-,"{date}",\n'
    )


TRANSLATED = {
    "german": translated(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,"
        "Bewertet,Kommentar",
        *("Teilnehmer/in", "Abgegeben", "Montag, 1. März 2027, 21:15"),
    ),
    "japanese": translated(
        "ID,氏名,メールアドレス,ステータス,評点,最大評点,評点変更可,提出日時,評定日時,コメント",
        *("参加者", "提出済み", "2027年 03月 1日(月曜日) 21:15"),
    ),
    "swedish": translated(
        "Identifierare,Namn,E-postadress,Status,Betyg,Maxbetyg,Kan ändras,Inlämnad,Betygsatt,Svar",
        *("Deltagare ", "Inlämnad", "måndag, 1 mars 2027, 21:15"),
    ),
    "russian": translated(
        "Идентификатор,Полное имя,Адрес электронной почты,Статус,Оценка,Максимальная оценка,"
        "Можно изменить,Ответ изменён,Оценка изменена,Отзыв",
        *("Участник", "Отправлено", "понедельник, 1 марта 2027, 21:15"),
    ),
}
