# The user configuration of the servers that lsp.py starts. Indexing the standard library takes seconds in each.
Index:
  StandardLibrary: false
