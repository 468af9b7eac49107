"""Tools for authors: scaffolding a pack, and proving one."""
