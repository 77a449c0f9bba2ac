"""One module a case. Each has run(bench), which yields rows, and says its method in its docstring."""
