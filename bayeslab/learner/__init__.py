"""A learner's own folder: fetching into it, checking it, and remembering progress."""
