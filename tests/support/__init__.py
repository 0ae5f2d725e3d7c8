"""Helpers that the Python test suites share. CTest puts tests/ on PYTHONPATH."""
