"""Pairs of function bodies for each check: a faulty one, and a similar one that is correct.

«statements;» and «Type: expression» mark the regions that a rewrite can move into a helper function, a lambda or a
macro. The whole body is also such a region.
"""

from collections import namedtuple

Case = namedtuple("Case", "check faulty correct is_handler", defaults=[False])

CONNECTION = "std::shared_ptr<spanner::Connection>"
READER = "std::unique_ptr<grpc::ClientReaderInterface<v1::PartialResultSet>>"
# These variables are the function's parameters, or the members of the service if the body is a request handler.
PARAMETER_TYPES = {
    "client": "spanner::Client",
    "stub": "v1::Spanner::StubInterface",
    "db": "spanner::Database",
    "connection": CONNECTION,
    "flag": "bool",
}
LOCAL_TYPES = {
    "txn": "spanner::Transaction",
    "rows": "spanner::RowStream",
    "cursor": "RowIterator",
    "reader": READER,
    "context": "grpc::ClientContext",
    "session": "v1::Session",
    "options": "cloud::Options",
    "names": "std::vector<std::string>",
    "first": "spanner::Client",
    "second": "spanner::Client",
    "local": "spanner::Client",
}


def make_statement(text):
    return f'spanner::SqlStatement("{text}")'


def make_case(check, text, faulty, correct, is_handler=False):
    """Returns the case whose bodies are `text` with `faulty` or `correct` in place of `@`."""
    return Case(check, text.replace("@", faulty), text.replace("@", correct), is_handler)


def make_commit_call(body):
    head = "[&](spanner::Transaction txn) -> cloud::StatusOr<spanner::Mutations>"
    return f"client.Commit({head} {{ {body} return spanner::Mutations(); }});"


def make_connection_call(arguments):
    return f"«{CONNECTION}: spanner::MakeConnection({arguments})»"


SELECT = make_statement("SELECT Name FROM Items WHERE Id = 1")
UPDATE = make_statement("UPDATE Items SET Price = 1 WHERE Id = 1")
BEGIN = "spanner::Transaction txn = «spanner::Transaction: spanner::MakeReadWriteTransaction()»;"
WRITE = f"«client.ExecuteDml(txn, {UPDATE});»"
COMMIT = "«client.Commit(txn, spanner::Mutations());»"
QUERY = f"spanner::RowStream rows = «spanner::RowStream: client.ExecuteQuery({SELECT})»;"
DRAIN = "«for (auto& row : rows) Use(row.ok());»"
CURSOR = "RowIterator cursor = «RowIterator: Query()»;"
CREATE = """v1::Session session; grpc::ClientContext context;
if (!«grpc::Status: stub.CreateSession(&context, v1::CreateSessionRequest(), &session)».ok()) return;"""
DELETE = """«{ grpc::ClientContext delete_context; v1::DeleteSessionRequest request; google::protobuf::Empty empty;
request.set_name(session.name()); stub.DeleteSession(&delete_context, request, &empty); }»"""
EXECUTE = """«{ grpc::ClientContext execute_context; v1::ExecuteSqlRequest statement; v1::ResultSet result;
statement.set_session(session.name()); stub.ExecuteSql(&execute_context, statement, &result); }»"""
STREAM = f"""grpc::ClientContext context; v1::PartialResultSet part;
auto reader = «{READER}: stub.ExecuteStreamingSql(&context, v1::ExecuteSqlRequest())»;"""
SEND = "«{ v1::ResultSet result; Use(stub.ExecuteSql(&context, v1::ExecuteSqlRequest(), &result).ok()); }»"
DML_RESULT = "cloud::StatusOr<spanner::DmlResult>"
SLEEP = "«std::this_thread::sleep_for(std::chrono::seconds(1));»"
ORDERS = '«spanner::Database: spanner::Database("p", "i", "orders")»'


def make_write_call(client):
    return f"«{client}.ExecutePartitionedDml({UPDATE});»"


CASES = [
    make_case(
        "spanner-per-request-client",
        f"spanner::Client local(@); {make_write_call('local')}",
        make_connection_call("db"),
        f"«{CONNECTION}: connection»",
        is_handler=True,
    ),
    make_case(
        "spanner-per-request-client",
        f"@ auto created = {make_connection_call(ORDERS)}; spanner::Client local(created); {make_write_call('local')}",
        "",
        "static",
        is_handler=True,
    ),
    make_case(
        "spanner-per-request-client",
        f"while (HasMore()) {{ «spanner::Client local(@); {make_write_call('local')}» }}",
        make_connection_call(ORDERS),
        "connection",
    ),
    make_case(
        "spanner-non-singleton-client",
        f"spanner::Client local(@); {make_write_call('local')}",
        make_connection_call("db"),
        "connection",
    ),
    make_case(
        "spanner-non-singleton-client",
        f"spanner::Client first({make_connection_call(ORDERS)}); spanner::Client second({make_connection_call('@')});"
        f" while (true) {{ {make_write_call('first')} {make_write_call('second')} }}",
        ORDERS,
        ORDERS.replace("orders", "stock"),
    ),
    Case(
        "spanner-per-request-session",
        CREATE + EXECUTE + DELETE,
        "v1::Session session = Pooled();" + EXECUTE,
        is_handler=True,
    ),
    make_case("spanner-missing-defer", f"{CREATE} {EXECUTE} if (flag) {{ @ return; }} {DELETE}", "", DELETE),
    make_case(
        "spanner-missing-defer",
        f"{BEGIN} {WRITE} if (flag) {{ @ return; }} {COMMIT}",
        "",
        "«client.Rollback(txn);»",
    ),
    make_case(
        "spanner-missing-defer",
        f"{BEGIN} @ {WRITE} «if (flag) throw 1;» «client.Rollback(txn);»",
        "",
        "absl::Cleanup undo = [&] { «client.Rollback(txn);» };",
    ),
    make_case(
        "spanner-unstopped-iterator",
        CURSOR + "while («bool: cursor.Next()») { if (flag) @; } «cursor.Stop();»",
        "return",
        "break",
    ),
    make_case(
        "spanner-unstopped-iterator",
        STREAM + "while (reader->Read(&part)) { if (flag) { @ break; } } «reader->Finish();»",
        "",
        "«context.TryCancel();»",
    ),
    make_case("spanner-unstopped-iterator", STREAM + "while (reader->Read(&part)) {} @", "", "«reader->Finish();»"),
    make_case("spanner-stream-misuse", f"{QUERY} @ {DRAIN}", "if («bool: rows.begin() == rows.end()») return;", ""),
    make_case("spanner-stream-misuse", f"{QUERY} if (flag) {{ {DRAIN} }} @ {{ {DRAIN} }}", "", "else"),
    make_case("spanner-stream-misuse", f"«@ client.ExecuteQuery({SELECT});»", "", "(void)"),
    make_case(
        "spanner-query-in-loop",
        f"{QUERY} «for (auto& row : rows) {{ Use(row.ok()); {make_write_call('client')} @ }}»",
        "",
        "break;",
    ),
    make_case(
        "spanner-nested-transaction", make_commit_call(f"{QUERY} {DRAIN}".replace("Query(", "Query(@")), "", "txn, "
    ),
    make_case(
        "spanner-nested-transaction", make_commit_call(WRITE + "@"), "«client.Commit(spanner::Mutations());»", ""
    ),
    make_case(
        "spanner-retry-unsafe",
        "std::vector<std::string> names;"
        + make_commit_call(f'@ {WRITE} «names.push_back("x");»')
        + "Use(names.empty());",
        "",
        "«names.clear();»",
    ),
    Case("spanner-use-after-finish", BEGIN + WRITE + COMMIT + WRITE, BEGIN + WRITE + WRITE + COMMIT),
    Case("spanner-use-after-finish", CREATE + DELETE + EXECUTE, CREATE + EXECUTE + DELETE),
    make_case("spanner-use-after-finish", CURSOR + "«cursor.Stop();» «cursor.@();»", "Next", "Stop"),
    Case("spanner-long-transaction", BEGIN + WRITE + SLEEP + COMMIT, BEGIN + SLEEP + WRITE + COMMIT),
    Case("spanner-long-transaction", make_commit_call(WRITE + SLEEP), SLEEP + make_commit_call(WRITE)),
    make_case(
        "spanner-long-transaction",
        make_commit_call(
            "std::vector<std::string> names; spanner::RowStream rows ="
            " «spanner::RowStream: client.ExecuteQuery(txn, «spanner::SqlStatement: @»)»;"
            " «for (auto& row : spanner::StreamOf<std::tuple<std::string>>(rows)) names.push_back(std::get<0>(*row));»"
        ),
        make_statement("SELECT Name FROM Items"),
        make_statement("SELECT Name FROM Items LIMIT 10"),
    ),
    make_case(
        "spanner-pool-config",
        "cloud::Options options; «options.template set<@>(«int: 8»);»"
        f" connection = {make_connection_call('db, options')};",
        "spanner::SessionPoolMinSessionsOption",
        "cloud::GrpcNumChannelsOption",
    ),
    make_case("spanner-unchecked-status", f"«@client.ExecutePartitionedDml({UPDATE});»", "", "(void)"),
    make_case(
        "spanner-lost-abort",
        make_commit_call(
            f"auto result = «{DML_RESULT}: client.ExecuteDml(txn, {UPDATE})»;"
            ' if (!result) return cloud::Status(@, "failed");'
        ),
        "cloud::StatusCode::kInternal",
        "result.status().code()",
    ),
    make_case(
        "spanner-unretried-transaction",
        '«if (!client.Commit(@spanner::Mutations{spanner::MakeInsertMutation("Items", {"Id"}, 1)})) Use(false);»',
        "spanner::MakeReadWriteTransaction(), ",
        "",
    ),
    make_case(
        "spanner-transaction-mode",
        "spanner::Transaction txn = «spanner::Transaction: spanner::MakeReadOnlyTransaction()»;"
        f" spanner::RowStream rows = «spanner::RowStream: client.ExecuteQuery(txn, @)»; {DRAIN}",
        UPDATE,
        SELECT,
    ),
    make_case(
        "spanner-client-context",
        f"grpc::ClientContext context; {SEND} @",
        SEND,
        f"{{ grpc::ClientContext context; {SEND} }}",
    ),
    make_case(
        "spanner-fork-after-connect",
        f"connection = {make_connection_call(ORDERS)}; spanner::Client local(connection);"
        f" if («int: fork()» @ 0) return; {make_write_call('local')}",
        "!=",
        "==",
    ),
    make_case(
        "optin-spanner-shared-client",
        f"spanner::Client@ local = client; {make_write_call('local')}",
        "&",
        "",
        is_handler=True,
    ),
    make_case(
        "optin-spanner-shared-client",
        f"@ {make_write_call('client')}",
        "",
        "std::lock_guard<std::mutex> lock(Mutex());",
        is_handler=True,
    ),
]
