"""Boots a real systemd, breaks its units in several ways, and records what the host script takes from it."""
