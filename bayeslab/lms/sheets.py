from bayeslab.lms.table_writing import Cell, write_table

__all__ = ["Cell", "write_table"]
