"""The kinds of part, one to a module. `base.Part` says what a kind must do."""
