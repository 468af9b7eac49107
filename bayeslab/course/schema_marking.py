"""What format 2 of the gradebook adds for marks and rubrics."""

SQL = ""
