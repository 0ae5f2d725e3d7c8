"""Programs in which a guard, a dropped `std::move` or a narrower scope is safe or harmful.

Each function returns a program's text, and whether the fix is so evidently safe that it must be applied. No program
has undefined behavior before it is fixed.
"""

from dataclasses import dataclass

NEW_CLIENT = 'spanner::Client(GetConnection("orders"))'
RUN_SIGNATURE = "void Run(bool a, bool b, int n) {"


@dataclass(frozen=True)
class ClientHolder:
    """A variable `client`, and the statements after which it can no longer roll back."""

    type: str
    initializer: str
    invalidations: tuple
    is_indirect: bool = True
    is_nullable: bool = False


CLIENT_VALUE = ClientHolder(
    "spanner::Client",
    NEW_CLIENT,
    (
        "spanner::Client retired = std::move(client);",
        'client = spanner::Client(GetConnection("standby"));',
        "[](spanner::Client& old) { spanner::Client retired = std::move(old); }(client);",
    ),
    is_indirect=False,
)
CLIENT_HOLDERS = [
    *[CLIENT_VALUE] * 3,
    ClientHolder("spanner::Client*", f"new {NEW_CLIENT}", ("delete client;", "client = nullptr;")),
    ClientHolder("spanner::Client*", f"b ? new {NEW_CLIENT} : nullptr", ("delete client;",), is_nullable=True),
    ClientHolder("std::optional<spanner::Client>", NEW_CLIENT, ("client.reset();", "client = std::nullopt;")),
    ClientHolder(
        "std::unique_ptr<spanner::Client>",
        f"std::make_unique<spanner::Client>({NEW_CLIENT})",
        ("client.reset();", "auto retired = std::move(client);"),
    ),
    ClientHolder(
        "std::shared_ptr<spanner::Client>",
        f"b ? std::make_shared<spanner::Client>({NEW_CLIENT}) : nullptr",
        ("client = nullptr;",),
        is_nullable=True,
    ),
]
# In these, @ is the client with its `.` or `->`.
SIMPLE_COMMITS = ["return @Commit(txn, {}).ok();", "return @Commit(std::move(txn), {}).ok();"]
CATCH = "} catch (std::exception const&) {\n"
OTHER_COMMITS = [
    "try {\n@Commit(txn, {}).value();\n" + CATCH + "@Rollback(txn);\nreturn false;\n}\nreturn true;",
    "try {\n@Commit(txn, {}).value();\n" + CATCH + "return false;\n}\nreturn true;",
    "try {\nif (!@Commit(txn, {})) throw std::exception();\n" + CATCH + "@Rollback(txn);\nthrow;\n}\nreturn true;",
    'try {\n@ExecuteDml(txn, spanner::SqlStatement("INSERT")).value();\n@Commit(txn, {}).value();\nreturn true;\n'
    "} catch (...) {\n@Rollback(txn);\nreturn false;\n}",
    "if (@Commit(txn, {})) return true;\n@Rollback(txn);\nreturn false;",
]


def generate_transaction_program(generator, number):
    """A transaction leaks at an early exit, where its client may be moved, destroyed or null."""
    holder = generator.choice(CLIENT_HOLDERS)
    storage = generator.choice(["local", "parameter", "member"])
    invalidation = generator.choice(holder.invalidations) if generator.random() < 0.5 else ""
    helper = ""
    if invalidation and storage == "member" and generator.random() < 0.6:
        helper, invalidation = f"void CloseClient() {{ {invalidation} }}", "CloseClient();"
    elif invalidation and generator.random() < 0.3:
        helper, invalidation = f"void CloseClient({holder.type}& client) {{ {invalidation} }}", "CloseClient(client);"
    commit = generator.choice(generator.choice([SIMPLE_COMMITS, OTHER_COMMITS]))

    declaration = f"{holder.type} client = {holder.initializer};"
    body = ["auto txn = spanner::MakeReadWriteTransaction();"]
    if holder.is_nullable:
        body.insert(generator.randrange(2), "if (!client) return false;")
    if storage == "local":
        body.insert(0, declaration)
    body += ['if (!@ExecuteDml(txn, spanner::SqlStatement("UPDATE"))) {', invalidation, "return false;", "}"]
    for condition in generator.sample(["a", "n > 0"], generator.randrange(3)):
        body += [f"if ({condition}) {{", generator.choice(["", "@Rollback(txn);"])]
        body += [generator.choice(["", invalidation]), generator.choice(["return false;", "throw 1;"]), "}"]
    parameter = f"{holder.type} client, " if storage == "parameter" else ""
    lines = [helper, f"bool Update({parameter}bool a, bool b, int n) {{", *body, commit, "}"]
    call = f"Update({holder.initializer + ', ' if parameter else ''}a, b, n)"
    if storage == "member":
        lines = ["struct Store {", f"{holder.type} client;", *lines, "};"]
        call = f"Store{{{holder.initializer}}}.{call}"
    access = "client->" if holder.is_indirect else "client."
    text = "\n".join([*lines, RUN_SIGNATURE, f"Print({call});", "}"]).replace("@", access)
    return text, holder is CLIENT_VALUE and storage != "member" and not invalidation and commit in SIMPLE_COMMITS


LOCK_GUARD = "std::lock_guard<std::mutex> lock(table->mutex);"
STOP_PROLOGUES = ["", "", LOCK_GUARD, LOCK_GUARD, "table->Unregister();", "table->mutex.lock(); table->mutex.unlock();"]
ACQUIRE = "auto rows = Scan(table);"
EARLY_EXIT = "if (!rows.Next()) return false;"
UNIQUE_LOCK = "std::unique_lock<std::mutex> lock(table->mutex);"
SIMPLE_SCAN = [ACQUIRE, EARLY_EXIT, "rows.Stop();"]
SCANS = [
    SIMPLE_SCAN,
    SIMPLE_SCAN,
    [UNIQUE_LOCK, ACQUIRE, EARLY_EXIT, "lock.unlock();", "rows.Stop();"],
    [ACQUIRE, UNIQUE_LOCK, EARLY_EXIT, "lock.unlock();", "rows.Stop();"],
    [ACQUIRE, "{", LOCK_GUARD, EARLY_EXIT, "}", "rows.Stop();"],
    [LOCK_GUARD, ACQUIRE, EARLY_EXIT],
    [UNIQUE_LOCK, "lock.unlock();", ACQUIRE, "lock.lock();", EARLY_EXIT, "lock.unlock();", "rows.Stop();"],
    [ACQUIRE, "if (!rows.Next()) {", "delete table;", "return false;", "}", "rows.Stop();"],
]


def generate_lock_program(generator, number):
    """An iterator leaks at an exit where the mutex that its Stop() locks may be held, or destroyed."""
    prologue = generator.choice(STOP_PROLOGUES)
    locks_in_caller = generator.random() < 0.15
    scan = [ACQUIRE, EARLY_EXIT] if locks_in_caller else generator.choice(SCANS)
    lines = [
        "struct Table {\nvoid Unregister() { std::lock_guard<std::mutex> lock(mutex); }\nstd::mutex mutex;\n};",
        "struct RowIterator {\nbool Next() { return ReadStream(id); }",
        f"void Stop() {{\n{prologue}\nCloseStream(id);\n}}\nTable* table;\nint id;\n}};",
        "RowIterator Scan(Table* table) { return RowIterator{table, OpenStream()}; }",
        "bool HasRows(Table* table, bool a) {",
        generator.choice(["", "if (a) return true;"]),
        *scan,
        "return true;\n}",
        RUN_SIGNATURE,
        "auto* table = new Table;",
        LOCK_GUARD if locks_in_caller else "",
        "Print(HasRows(table, a));\n}",
    ]
    return "\n".join(lines), scan is SIMPLE_SCAN and not prologue


MOVES = [
    "return std::move(batch);",
    "spanner::Mutations mutations = std::move(batch);\nreturn mutations;",
    "spanner::Mutations mutations;\nmutations = std::move(batch);\nreturn mutations;",
]
BATCH = "spanner::Mutations batch;"


def generate_retry_program(generator, number):
    """A Commit callback moves from a buffer, and later code may rely on the buffer being empty."""
    commit = "Print(client.Commit([&](spanner::Transaction const&) -> StatusOr<spanner::Mutations> {\n"
    commit += generator.choice(MOVES) + "\n}).ok());"
    epilogue = generator.choice(["", "", "", "batch.clear();", "Print(batch.size());"])
    flush = f"{commit}\n{epilogue}"
    storage = generator.choice(["local", "local", "alias", "member", "parameter", "global"])
    declarations, variables, buffer = "", BATCH, "batch"
    if storage == "alias":
        variables, buffer = "spanner::Mutations pending;\nauto& batch = pending;", "pending"
    elif storage == "member":
        declarations = f"struct Writer {{\nvoid Flush(spanner::Client& client) {{\n{flush}\n}}\n{BATCH}\n}};"
        variables, buffer, flush = "Writer writer;", "writer.batch", "writer.Flush(client);"
    elif storage == "parameter":
        declarations = f"void Flush(spanner::Client& client, spanner::Mutations& batch) {{\n{flush}\n}}"
        flush = "Flush(client, batch);"
    elif storage == "global":
        declarations = f"{BATCH}\nvoid Flush(spanner::Client& client) {{\n{flush}\n}}"
        variables, flush = "batch.clear();", "Flush(client);"
    repetition = generator.choice(["once", "once", "loop", "twice"])
    steps = f"{buffer}.push_back(spanner::Mutation{{ReadNextTenant()}});\n{flush}"
    steps = {"once": steps, "loop": f"for (int i = 0; i < n; ++i) {{\n{steps}\n}}", "twice": f"{steps}\n{steps}"}
    text = "\n".join([declarations, RUN_SIGNATURE, f"auto client = {NEW_CLIENT};", variables, steps[repetition], "}"])
    return text, storage == "local" and repetition == "once" and not epilogue


@dataclass(frozen=True)
class RowUse:
    """A declaration before the query, a statement that uses the StatusOr `name`, and a statement after the wait."""

    declaration: str
    capture: str
    later_use: str


SIMPLE_ROW_USE = RowUse("", "Print(name.ok());", "")
ROW_USES = [
    *[SIMPLE_ROW_USE] * 3,
    RowUse("std::string copy;", "copy = *name;", "Print(copy);"),
    RowUse("std::string_view view;", "view = *name;", "Print(view);"),
    RowUse('char const* text = "";', "text = name->c_str();", "Print(text);"),
    RowUse("std::function<void()> print = [] {};", "print = [&] { Print(*name); };", "print();"),
    RowUse("std::vector<std::string const*> names;", "names.push_back(&*name);", "Print(*names.at(0));"),
    RowUse("std::optional<std::string_view> view;", "view.emplace(*name);", "Print(view.value());"),
    RowUse("struct { std::string_view view; } result;", "result = {*name};", "Print(result.view);"),
    RowUse("", "std::string_view view = *name;", "Print(view);"),
    RowUse("", "Print(*name);", "Print(sizeof(decltype(name)));"),
]


def generate_stream_program(generator, number):
    """A row stream stays open across a wait, after which a view of its row may be used."""
    use = generator.choice(ROW_USES)
    rows = 'auto rows = client.ExecuteQuery(spanner::SqlStatement("SELECT"));'
    first_row = generator.choice(["auto row = *rows.begin();", "auto const& row = *rows.begin();"])
    read = [first_row, "auto name = row->get<std::string>(0);", use.capture]
    is_simple = use is SIMPLE_ROW_USE and generator.random() < 0.7
    if is_simple:
        read = ["for (auto const& row : rows) {", "Print(row.ok());", "break;", "}"]
    wait = generator.choice(["usleep(1000);", "if (a) usleep(1000);"])
    lines = [RUN_SIGNATURE, f"auto client = {NEW_CLIENT};", use.declaration, rows, *read, wait, use.later_use, "}"]
    return "\n".join(lines), is_simple
