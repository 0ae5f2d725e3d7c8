# Each document is a configuration that the parser and the schema must reject.
# The comment is on the line that the parser names, and contains the expected message.
workload:
  peak_qps: 10
  mean_transaction_second: 1 # unknown key 'mean_transaction_second'; did you mean 'mean_transaction_seconds'?
---
version: 1
Exclude: [vendor] # unknown key 'Exclude'; did you mean 'exclude'?
---
checks: [] # unknown key 'checks'; expected one of: version, workload, handlers
---
handlers:
  - function: a
  - callback-of: b # unknown key 'callback-of'; did you mean 'callback_of'?
---
resources:
  - kind: session
    aquire: a # unknown key 'aquire'; did you mean 'acquire'?
---
resources:
  - acquire: a
    kind: iterater # unknown kind 'iterater'; did you mean 'iterator'?
    release: b
---
names:
  run_ones: a # unknown key 'run_ones'; did you mean 'run_once'?
---
version: 2 # this spanner-tidy reads version 1 only
---
- exclude # expected 'key: value' pairs
---
workload: 2000 # expected 'key: value' pairs
---
workload:
  peak_qps: 2,000 # expected a number above 0, not '2,000'
  mean_transaction_seconds: 1
---
workload:
  peak_qps: 1
  mean_transaction_seconds: 50ms # expected a number above 0, not '50ms'
---
workload: {peak_qps: 1, mean_transaction_seconds: 1, safety_factor: 0} # expected a number above 0, not '0'
---
workload: {peak_qps: [1], mean_transaction_seconds: 1} # expected a name or a value
---
workload: {peak_qps: 1} # 'mean_transaction_seconds' is missing
---
handlers: [shop::Serve] # expected 'key: value' pairs
---
handlers:
  - taking: shop::Request # a handler needs 'function', 'overrides' or 'callback_of'
---
handlers:
  - function: [] # a handler needs 'function', 'overrides' or 'callback_of'
---
handlers:
  - function: {name: a} # expected a name or a value
---
resources:
  - {kind: session, acquire: a} # 'release' is missing
---
resources:
  - {kind: session, release: a} # 'acquire' is missing
---
resources:
  - kind: connection
    acquire: a
    release: b # a connection has no 'release'
---
exclude: [""] # expected a name or a value
---
exclude: {vendor: true} # expected a name or a value
---
shared_connection: {function: a} # 'header' is missing
---
functions: {name: f} # 'do' is missing
---
functions: {name: f, do: wait, arity: two} # expected a whole number
---
functions: {name: f, do: wait, fallback: perhaps} # expected true or false
---
functions: {name: f, do: wait, fix: {guard: g}} # 'code' is missing
---
functions:
  name: f
  do:
    - wait
    - relase arg0 # unknown verb 'relase'; did you mean 'release'?
---
functions: {name: f, do: call result} # unknown verb 'call'
---
functions: {name: f, do: acquire result} # unknown resource kind ''
---
functions: {name: f, do: "use:sesion arg0"} # unknown resource kind 'sesion'; did you mean 'session'?
---
functions: {name: f, do: use reslt} # unknown operand 'reslt'; did you mean 'result'?
---
functions: {name: f, do: use this.$vlue} # unknown step '$vlue'; did you mean '$value'?
---
functions: {name: f, do: use this +lazzy} # unknown trait '+lazzy'; did you mean '+lazy'?
---
functions:
  name: f
  do:
    - acquire:session result
    - acquire:lock # 'acquire:lock' requires operand A, in position 1
---
functions: {name: f, do: release _ result} # 'release' requires operand A, in position 1
---
functions: {name: f, do: copy this +shallow} # 'copy' requires operand B, in position 2
---
functions: {name: f, do: "acquire:session arg0 result +if-set"} # 'acquire:session' requires operand C, in position 3
---
functions: {name: f, do: wait, fix: {guard: a b, code: c}} # expected an identifier, not 'a b'
---
functions: {name: f, do: wait, fix: {guard: g, code: c, includes: [h]}} # expected a header as <name> or as "name", not 'h'
---
functions: {name: f, do: wait, fix: {guard: g, code: c, cancel: [a]}} # expected a name or a value
---
shared_connection: {function: a, header: <} # expected a header as <name> or as name, not '<'
---
functions: {name: f, do: {do: wait}} # 'if' is missing
---
functions: {name: f, do: {each: this, else: wait}} # 'each' cannot be combined with 'if' or 'else'
