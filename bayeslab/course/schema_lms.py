"""What format 2 of the gradebook adds for learning management systems."""

SQL = ""
