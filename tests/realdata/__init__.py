"""Tests on files of real clusters, which are not ours to commit. Without those files they are skipped."""
