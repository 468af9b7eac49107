"""What setup.sh (`prepare`) and run_autograder (`grade`) call, given Gradescope's root folder."""

import sys
from pathlib import Path

from bayeslab.errors import UserError
from bayeslab.reports.gradescope.running import grade, prepare

if __name__ == "__main__":
    try:
        action, root, *seconds = sys.argv[1:]
        grade(Path(root), *map(float, seconds)) if action == "grade" else prepare(Path(root))
    except UserError as error:
        sys.exit(f"bayeslab: {error}")
