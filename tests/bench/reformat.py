# Work for Python's profilers, with deep and varied stacks: parses the standard library, and writes it again.
import ast
import pathlib

for path in sorted(pathlib.Path(ast.__file__).parent.glob("*.py")):
    ast.unparse(ast.parse(path.read_bytes()))
