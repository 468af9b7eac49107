"""What one piece of work may use. Each part's own time limit is set by its grader."""

MEMORY_BYTES = 512 * 2**20  # on top of the preloaded libraries
LIBRARY_BYTES = 200 * 2**20
SCRATCH_BYTES = 32 * 2**20
SCRATCH_FILES = 1000
OPEN_FILES = 64

STATEMENT_SECONDS = 10.0
# After one statement has run out of time, later ones are likely to call the same endless loop.
LATER_STATEMENT_SECONDS = 2.0
# For all top-level code. Past it, only imports, definitions and constants are run.
LOAD_SECONDS = 30.0
# The same, summed over the new processes that follow crashes and time-outs.
RELOAD_SECONDS = 120.0
MOST_FATAL_STATEMENTS = 30
# Time limits count CPU and sleep, not waiting for a busy machine. Past this many times the limit
# on the clock, the machine is at fault.
WALL_FACTOR = 30
PROCESS_SECONDS = 600
