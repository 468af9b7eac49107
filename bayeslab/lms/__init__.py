"""The files of learning management systems: rosters, downloads and uploads."""
