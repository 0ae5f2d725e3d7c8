# A change to one file can cause a finding in another, so these are given no file names.
# The cache makes up for it. spanner-tidy must be on the PATH.
- id: spanner-tidy
  name: spanner-tidy
  description: Finds misuse of Cloud Spanner in C++.
  entry: spanner-tidy --quiet
  language: system
  files: &files '(\.(C|c\+\+|cc|cpp|cxx|h|hh|hpp|hxx|inc|ipp)|(^|/)\.(spanner-tidy\.yaml|clang-tidy))$'
  pass_filenames: false
- id: spanner-tidy-new
  name: spanner-tidy (new findings)
  description: Finds the misuse of Cloud Spanner that this commit introduces.
  entry: spanner-tidy --quiet --since HEAD
  language: system
  files: *files
  pass_filenames: false
