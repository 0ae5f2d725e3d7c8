# Each document is a configuration that the parser and the schema must accept.
---
workload:
handlers:
resources:
exclude:
shared_connection:
functions:
names:
settings:
---
handlers: {function: a}
resources: {kind: connection, acquire: a, release: []}
exclude: vendor
---
handlers:
  - function: &routes [a, b]
  - callback_of: [*routes, c]
