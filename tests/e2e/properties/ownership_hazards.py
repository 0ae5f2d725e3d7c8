"""Programs in which moving a guard, releasing before an assignment or tracking a resource's owner is safe or harmful.

Each function returns a program's text, and whether the fix is so evidently safe that it must be applied. No program
has undefined behavior before it is fixed.
"""

from lifetime_hazards import NEW_CLIENT, RUN_SIGNATURE

ITERATOR = """struct RowIterator {
bool Next() { return ReadStream(id); }
void Stop() { CloseStream(id); }
int id;
};
RowIterator Scan() noexcept { return RowIterator{OpenStream()}; }"""
UPDATE = 'client.ExecuteDml(txn, spanner::SqlStatement("UPDATE"))'
ROLLBACK = "client.Rollback(txn);"
GUARD_BODIES = [
    *[ROLLBACK] * 3,
    "client.Commit(txn, {});",
    ROLLBACK + ' Print("finished");',
    ROLLBACK + " ++*rollback_count;",
    "if (b) client.Commit(txn, {}); else client.Rollback(txn);",
    "RollBackAndCount(client, txn);",
]
STATEMENTS_BEFORE_GUARD = [
    *[""] * 3,
    "if (b) {\nclient.Rollback(txn);\nreturn;\n}",
    "if (b) {\nclient.Commit(txn, {});\nreturn;\n}",
    "if (b) {\nRollBackAndCount(client, txn);\nreturn;\n}",
    'struct Span { ~Span() { Print("end of span"); } };\nSpan span;',
    "if (b) {\nspanner::Client retired = std::move(client);\nreturn;\n}",
]


def generate_late_guard_program(generator, number):
    """A transaction leaks before its guard, which may do more than roll back."""
    body, statement = generator.choice(GUARD_BODIES), generator.choice(STATEMENTS_BEFORE_GUARD)
    lines = [
        "int total_count;",
        "void RollBackAndCount(spanner::Client& client, spanner::Transaction const& txn) {",
        ROLLBACK + "\n++total_count;\n}",
        "void Update(bool a, bool b, int* rollback_count) {",
        f"auto client = {NEW_CLIENT};",
        "auto txn = spanner::MakeReadWriteTransaction();",
        f"if (!{UPDATE}) return;",
        statement,
        generator.choice(["", "if (a) throw 1;"]),
        f"absl::Cleanup guard = [&] {{ {body} }};",
        UPDATE + ";\n}",
        RUN_SIGNATURE,
        "total_count = 0;\nUpdate(a, b, &n);\nPrint(n + total_count);\n}",
    ]
    return "\n".join(lines), body == ROLLBACK and not statement


HOLDERS = [
    ("auto rows = Scan();", "rows"),
    ("auto rows = std::make_unique<RowIterator>(Scan());", "(*rows)"),
    ("auto first = std::make_unique<RowIterator>(Scan());\nauto rows = std::move(first);", "(*rows)"),
    ("std::unique_ptr<RowIterator> rows;\nOpen(true, &rows);", "(*rows)"),
    ("std::optional<RowIterator> rows;\nrows = Scan();", "(*rows)"),
]
# In these, @ is the iterator. Each one leaves it open.
SAFE_STEPS = [
    "if (!@.Next()) return;",
    "if (a) {\n@.Stop();\nreturn;\n}",
    "if (b) {\nstored.push_back(std::move(@));\nreturn;\n}",
    "@ = Scan();",
    "for (int i = 0; i < n; ++i) @ = Scan();",
    "if (a) {\n@.Stop();\n@ = Scan();\n}",
    "if (b) {\nStopAlways(@, a);\nreturn;\n}",
]
HAZARDOUS_STEPS = [
    "{\nRowIterator copy = @;\n@ = Scan();\ncopy.Next();\n}",
    "{\nRowIterator copy = @;\n@ = Scan();\nif (a) copy.Stop();\n}",
    "@ = Resume(@);",
    "if (b) {\nStopIf(@, a);\nreturn;\n}",
    "if (b) {\nRowIterator& alias = @;\nalias.Stop();\nstored.clear();\nreturn;\n}",
    "if (b) {\nauto stop = [&] { @.Stop(); };\nif (a) stop();\nreturn;\n}",
    "if (b) {\nstored.push_back(@);\nreturn;\n}",
    "if (b) {\nRowIterator other = std::move(@);\nif (a) other.Stop();\nreturn;\n}",
    "if (a && (@.Stop(), true)) return;",
    "if (a) {\nStopFromGuard(@);\nreturn;\n}",
    "try {\n@.Stop();\n@ = ScanOrThrow(a);\n} catch (int) {\nreturn;\n}",
    "try {\n@ = ScanOrThrow(a);\n} catch (int) {\n@.Stop();\nreturn;\n}",
    "{\nRowIterator other = Scan();\nstd::swap(other, @);\nother.Stop();\n}",
]
HELPERS = {
    "Open": "void Open(bool opens, std::unique_ptr<RowIterator>* out) {\n"
    "if (opens) *out = std::make_unique<RowIterator>(Scan());\n}",
    "StopAlways": "void StopAlways(RowIterator& rows, bool a) {\nif (a) {\nrows.Stop();\nreturn;\n}\nrows.Stop();\n}",
    "StopIf": "void StopIf(RowIterator& rows, bool a) {\nif (a) rows.Stop();\n}",
    "StopFromGuard": "void StopFromGuard(RowIterator& rows) {\n"
    "struct Stopper { ~Stopper() { rows.Stop(); } RowIterator& rows; } stopper{rows};\n}",
    "Resume": "RowIterator Resume(RowIterator& rows) {\nrows.Next();\nreturn Scan();\n}",
    "ScanOrThrow": "RowIterator ScanOrThrow(bool a) {\nif (a) throw 1;\nreturn Scan();\n}",
}
OPTIONAL_HOLDERS = [
    "std::unique_ptr<RowIterator> rows;\nOpen(a, &rows);",
    "std::optional<RowIterator> rows;\nif (a) rows = Scan();",
]


def generate_ownership_program(generator, number):
    """An iterator leaks while its variable is reassigned, moved from, aliased or empty."""
    if generator.random() < 0.15:
        steps = []
        body = [generator.choice(OPTIONAL_HOLDERS), "if (b) return;", "if (rows) rows->Stop();"]
    else:
        declaration, iterator = generator.choice(HOLDERS)
        steps = generator.sample(SAFE_STEPS, generator.randint(1, 2))
        steps.insert(generator.randrange(2), generator.choice(["", generator.choice(HAZARDOUS_STEPS)]))
        body = [declaration, "if (n == 0) return;", *steps, "@.Stop();"]
        body = [statement.replace("@", iterator) for statement in body]
    lines = [
        ITERATOR,
        *(definition for name, definition in HELPERS.items() if f"{name}(" in "".join(body)),
        "void Read(bool a, bool b, int n, std::vector<RowIterator>& stored) {",
        *body,
        "}",
        RUN_SIGNATURE,
        "std::vector<RowIterator> stored;\nRead(a, b, n, stored);",
        "for (auto& rows : stored) {\nrows.Next();\nrows.Stop();\n}\n}",
    ]
    return "\n".join(lines), not set(steps) & set(HAZARDOUS_STEPS)
