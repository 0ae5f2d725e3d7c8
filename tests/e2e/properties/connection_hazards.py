"""Programs that open a connection repeatedly, to a database whose name is constant or varies in an indirect way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NameSource:
    """A way to compute a database's name. Where there is an `update`, it stores the variable `tenant`."""

    expression: str
    declarations: str = ""
    update: str = ""
    local_variables: str = ""
    # The expression is valid only if n > 0.
    needs_positive_n: bool = False


def make_global_source(expression, declarations=""):
    return NameSource(expression, "std::string current;\n" + declarations, "current = tenant;")


def make_buffer_source(expression, declarations):
    return NameSource(expression, "char buffer[16];\n" + declarations, "std::strcpy(buffer, tenant.c_str());")


def make_local_source(alias, update):
    return NameSource("name", update=update, local_variables=f'std::string name = "initial";\n{alias}')


GET_CURRENT = "std::string GetCurrent() { return current; }\n"
DIRECT_CONSTANTS = [NameSource('"orders"'), NameSource("kName", 'constexpr char kName[] = "orders";')]
INDIRECT_CONSTANTS = [
    NameSource("kName", 'std::string const kName = "orders";'),
    NameSource("GetName()", 'std::string GetName() { return "orders"; }'),
    NameSource("GetName()", 'std::string GetName(char const* name = "orders") { return name; }'),
    NameSource("Config().name", 'struct Config { std::string name = "orders"; };'),
    NameSource("name", local_variables='std::string const name = "orders";'),
    NameSource(
        "name.value()",
        local_variables='auto const name = n > 0 ? std::optional<std::string>("orders") : std::nullopt;',
        needs_positive_n=True,
    ),
    NameSource(
        "names.at(0)",
        local_variables='std::map<int, std::string> names;\nif (n > 0) names[0] = "orders";',
        needs_positive_n=True,
    ),
    NameSource("name", local_variables='char const* const name = n > 0 ? "orders" : nullptr;', needs_positive_n=True),
]
VARYING_NAMES = [
    NameSource("tenant"),
    NameSource("ReadNextTenant()"),
    NameSource("std::to_string(std::chrono::system_clock::now().time_since_epoch().count())"),
    NameSource("GetName()", "std::string GetName() { static int count; return std::to_string(count++); }"),
    NameSource("Config().name", "struct Config { std::string name = ReadNextTenant(); };"),
    NameSource("GetName()", "std::string GetName(std::string name = ReadNextTenant()) { return name; }"),
    NameSource("current", "thread_local std::string current;", "current = tenant;"),
    NameSource("current", "std::string current;\nvoid Select(std::string name) { current = name; }", "Select(tenant);"),
    NameSource("kConfig.name", "struct { mutable std::string name; } const kConfig{};", "kConfig.name = tenant;"),
    NameSource("*kName", "auto const kName = std::make_shared<std::string>();", "*kName = tenant;"),
    make_global_source("current"),
    make_global_source("GetCurrent()", GET_CURRENT),
    make_global_source("kGetName()", GET_CURRENT + "std::string (*const kGetName)() = GetCurrent;"),
    make_global_source("Config().name", "struct Config { std::string name = current; };"),
    make_global_source("Config{}.name", "struct Config { std::string name = current; };"),
    make_global_source("Config().name", "struct Config { Config() : name(current) {} std::string name; };"),
    make_global_source("GetName()", "std::string GetName(std::string const& name = current) { return name; }"),
    make_global_source("*kName", "std::string const* const kName = &current;"),
    make_global_source(
        "GetName()", "std::string const* const kName = &current;\nstd::string GetName() { return *kName; }"
    ),
    make_global_source("kName", "std::string const& kName = current;"),
    make_global_source("kConfig.name", "struct Config { std::string& name; };\nConfig const kConfig{current};"),
    make_global_source("kName", "thread_local std::string const kName = current;"),
    make_global_source(
        "GetName()", "std::string GetName() { thread_local std::string const name = current; return name; }"
    ),
    make_buffer_source("kName", "char const* const kName = buffer;"),
    make_buffer_source("std::string(kName)", "constexpr std::string_view kName(buffer, 8);"),
    make_local_source("std::string& alias = name;", "alias = tenant;"),
    make_local_source("std::string* pointer = &name;", "*pointer = tenant;"),
    make_local_source("auto reference = std::ref(name);", "reference.get() = tenant;"),
    make_local_source("auto select = [&](std::string const& value) { name = value; };", "select(tenant);"),
]
WRAPPERS = ['std::string(@) + "-eu"', "AddPrefix(@)", "[&] { return std::string(@); }()"]
ADD_PREFIX = 'std::string AddPrefix(std::string const& name) { return "live-" + name; }'
CLIENT_FORMS = [
    "spanner::Client client#(@);",
    "auto connection# = @;\nspanner::Client client#(connection#);",
    "auto connection# = @;\nspanner::Client client#(std::move(connection#));",
]


def generate_connection_program(generator, number):
    """Returns the program's text, and whether the fix is so evidently safe that it must be applied."""
    source = generator.choice(generator.choices([DIRECT_CONSTANTS, INDIRECT_CONSTANTS, VARYING_NAMES], [2, 2, 7])[0])
    name = source.expression
    for wrapper in generator.sample(WRAPPERS, generator.choice([0, 0, 0, 1, 2])):
        name = wrapper.replace("@", name)
    call = f'spanner::MakeConnection(spanner::Database("shop", "instance-{number}", {name}))'

    def make_client_code(suffix=""):
        text = generator.choice(CLIENT_FORMS) + '\nclient#.ExecutePartitionedDml(spanner::SqlStatement("DELETE"));'
        return text.replace("#", suffix).replace("@", call)

    precondition = "if (n == 0) return;" if source.needs_positive_n else ""
    statements = generator.choice(["@", "@", "if (a) {\n@\n}", "Print(tenant);\n@"]).replace("@", make_client_code())
    bound = "n" if source.needs_positive_n else generator.choice(["n", "3"])
    loop = f"for (int i = 0; i < {bound}; ++i) {{\nstd::string const tenant = GetTenant(i);"
    shape = generator.choice(["handler", "handler", "function", "loop", "sequence"])
    function = ""
    if shape == "loop":
        body = [source.local_variables, loop, source.update, statements, "}"]
    elif shape == "sequence":
        body = [
            source.local_variables,
            precondition,
            "std::string tenant = GetTenant(0);",
            source.update,
            make_client_code("1"),
        ]
        body += ["tenant = GetTenant(1);", source.update, make_client_code("2")]
    else:
        callee = "HandleRequest" if shape == "handler" else "WriteAuditLog"
        updates_in_callee = source.local_variables or generator.random() < 0.3
        function = f"void {callee}(std::string const& tenant, bool a, int n) {{\n{source.local_variables}\n"
        function += f"{precondition}\n{source.update if updates_in_callee else ''}\n{statements}\n}}"
        request = generator.choice(["@", "std::thread([&] { @ }).join();"]).replace("@", f"{callee}(tenant, a, n);")
        body = [loop, "" if updates_in_callee else source.update, request, "}"]
    declarations = [source.declarations, ADD_PREFIX if "AddPrefix" in name else "", function]
    text = "\n".join([*declarations, "void Run(bool a, bool b, int n) {", *body, "}"])
    # A call may be hoisted only above a loop that runs at least once.
    return text, source in DIRECT_CONSTANTS and name == source.expression and (shape, bound) != ("loop", "n")


def generate_injection_program(generator, number):
    """Two functions connect to the same database or to two, and a connection to a third may be in scope."""
    names = [generator.choice(['"orders"', "kName"]), generator.choice(['"orders"', "kName", '"audit"'])]
    call = f'spanner::MakeConnection(spanner::Database("shop", "instance-{number}", @))'
    statement = '.ExecutePartitionedDml(spanner::SqlStatement("DELETE"));'
    member = generator.choice(["", "", 'std::shared_ptr<spanner::Connection> connection_ = GetConnection("standby");'])
    # A declaration of the class or of one function gives the same text another meaning.
    class_constant = generator.choice(["", "", 'static constexpr char kName[] = "archive";'])
    local_constant = generator.choice(["", "", 'constexpr char kName[] = "staging";'])
    lines = [
        'constexpr char kName[] = "orders";',
        "struct Store {",
        member,
        class_constant,
        f"void Write() {{\nspanner::Client client({call.replace('@', names[0])});\nclient{statement}\n}}\n}};",
        f"void Purge() {{\n{local_constant}\nspanner::Client client({call.replace('@', names[1])});",
        f"client{statement}\n}}",
        "void Run(bool a, bool b, int n) {\nStore store;",
        "for (int i = 0; i < n; ++i) {\nstore.Write();\nPurge();\n}\n}",
    ]
    return "\n".join(lines), not member
