"""C++ snippets whose findings need no SDK header, since the SDK takes seconds to parse."""

HANDLER_RULES = 'handlers: [{function: "api::*"}]\n'
PROJECT_RULES = HANDLER_RULES + "resources: [{kind: connection, acquire: [Connect]}]\n"
CONNECTION_API = "struct Connection { void Ping(); };\nConnection Connect();\n"
ITERATOR_API = "struct RowIterator { bool Next(); void Stop(); };\nRowIterator Query();\n"


def make_leak(function_name):
    """Returns a function that leaks an iterator. The finding is on its second line, and has a fix."""
    return f"""int {function_name}() {{
  RowIterator rows = Query();
  if (rows.Next()) return 1;
  rows.Stop();
  return 0;
}}
"""


def make_leaking_header(function_name):
    """Returns a header with a finding on line 4. It expects `ITERATOR_API` in rows.h."""
    return '#pragma once\n#include "rows.h"\ninline ' + make_leak(function_name)


def make_leaking_source(function_name):
    """Returns a source file with a finding on line 3. It expects `ITERATOR_API` in rows.h."""
    return '#include "rows.h"\n' + make_leak(function_name)


# A handler calls a connection factory in another file (factory.cc:4), and an iterator leaks (rows.cc:5).
SMALL_PROJECT = {
    ".spanner-tidy.yaml": PROJECT_RULES,
    "factory.cc": CONNECTION_API + "void Ping() {\n  Connect().Ping();\n}\n",
    "handler.cc": "void Ping();\nnamespace api {\nvoid Get() { Ping(); }\n}\n",
    "rows.cc": "#include <stddef.h>\n" + ITERATOR_API + make_leak("First"),
}
