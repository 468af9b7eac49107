"""Runs students' code in a confined process of its own, and brings back plain data.

The judge's side is host.py, watch.py and session.py. The rest runs on the far side.
"""
