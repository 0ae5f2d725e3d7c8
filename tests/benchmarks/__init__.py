"""The benchmarks. Run each as a script, with tests/ on PYTHONPATH."""
