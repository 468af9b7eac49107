"""The course server. Only `app` and the views import Flask."""
