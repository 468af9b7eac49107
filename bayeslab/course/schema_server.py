"""What format 2 of the gradebook adds for the server."""

SQL = ""
