resources:
  - {kind: iterator, acquire: ["db::{Scan,ScanUnique,TryScan}"], release: ["db::Cursor::Close"]}
  - {kind: session, acquire: ["db::{Borrow,BorrowUnique,TryBorrow}"], release: ["db::Lease::Release", "db::GiveBack"]}
  - {kind: transaction, acquire: ["db::{Begin,BeginUnique,TryBegin}"], release: ["db::Txn::{Commit,Rollback}"]}
exclude: [sdk]
handlers: [{function: "program*::HandleRequest"}]
functions:
  - {name: Trace, in: tracing, do: invoke _ arg1}
