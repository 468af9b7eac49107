"""What comes out of the gradebook: tables, pages, files for an LMS and signs of copying."""
