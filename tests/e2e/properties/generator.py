"""Generates small random programs that use the resources of counting/counting.h.

The generator emits a release on every path, and omits each with a probability that it chooses for the program. It does
not know whether a program leaks; the test determines that by running the program.
"""

import random
import re
from dataclasses import dataclass, replace

PARAMETERS = "bool a, bool b, bool c, int n, ResourceStore& store"
# The number of runs doubles with each unknown value that a program reads.
MAX_UNKNOWN_VALUES = 9
ITERATIONS_PER_LOOP = 3
CATCH_CLAUSE_LISTS = [["..."], ["Error const&"], ["Timeout const&", "..."], ["UnrelatedError const&", "Error&"]]


@dataclass(frozen=True)
class ResourceKind:
    """The names of a resource's type, of its functions, and of its member in ResourceStore."""

    type_name: str
    acquire_function: str
    use_method: str
    release_methods: tuple
    store_member: str


ROWS = ResourceKind("RowIterator", "Query", "Next", ("Stop",), "rows")
RESOURCE_KINDS = [
    ROWS,
    ROWS,
    ResourceKind("db::Cursor", "db::Scan", "Next", ("Close",), "cursors"),
    ResourceKind("db::Lease", "db::Borrow", "Ping", ("Release",), "leases"),
    ResourceKind("db::Txn", "db::Begin", "Write", ("Rollback", "Commit"), "txns"),
]


@dataclass(frozen=True)
class ResourceVariable:
    """A variable in scope that holds a resource."""

    kind: ResourceKind
    name: str
    is_indirect: bool = False
    presence_condition: str = ""  # The condition under which the variable holds a resource.
    flag: str = ""  # The bool variable that is true until the resource is released.
    is_guarded: bool = False
    cancel_statement: str = ""
    is_borrowed: bool = False

    @property
    def expression(self):
        return "*" * self.is_indirect + self.name

    @property
    def open_condition(self):
        return self.presence_condition or self.flag

    def make_call(self, method):
        return f"{self.name}{'->' if self.is_indirect else '.'}{method}()"


@dataclass(frozen=True)
class Scope:
    """The context of a statement. The depth of an exit's target is the number of `resources` that outlive the exit."""

    resources: tuple = ()
    flags: tuple = ()
    counters: tuple = ("n",)
    depth: int = 0
    execution_count: int = 1
    jumps: tuple = ()  # Pairs of a jump statement and the depth of its target.
    return_depth: int = 0
    throw_depth: int = 0
    may_acquire: bool = True

    def with_resource(self, resource):
        return replace(self, resources=(*self.resources, resource))

    def with_jumps(self, *statements):
        outer_jumps = tuple(jump for jump in self.jumps if jump[0] not in statements)
        return replace(self, jumps=outer_jumps + tuple((statement, len(self.resources)) for statement in statements))


def make_block(head, body, tail="}"):
    return [f"{head} {{".lstrip(), *("  " + line for line in body), tail]


def make_conditional(condition, body):
    if not condition or not body:
        return body
    fits_one_line = len(body) == 1 and not body[0].startswith("if")
    return [f"if ({condition}) {body[0]}"] if fits_one_line else make_block(f"if ({condition})", body)


class ProgramGenerator:
    """Generates the program whose random seed is `number`. Its acquisition sites are numbered from `1000 * number`.

    Each emit method returns an expression as a string, or statements as a list of lines.
    """

    def __init__(self, number):
        self.random = random.Random(number)
        self.number = number
        self.last_id = 0
        self.helpers = []
        self.unknown_value_budget = MAX_UNKNOWN_VALUES
        self.statement_budget = self.random.randint(3, 12)
        self.omission_probability = self.choose(0, 0.1, 0.25, 0.4)

    def generate_text(self):
        flags = tuple(f"f{index}" for index in range(self.choose(0, 0, 1, 2)))
        body = [f"bool {flag} = {self.choose('true', 'false')};" for flag in flags]
        scope = Scope(flags=flags)
        emit_start = self.choose(*[self.emit_resource_lifetime] * 3, self.emit_acquiring_loop)
        body += emit_start(scope) + self.emit_block(scope, 0)
        main = make_block(f"Status Program{self.number}({PARAMETERS})", [*body, "return Status();"])
        return "\n".join([*self.helpers, *main]) + "\n"

    def choose(self, *choices):
        return self.random.choice(choices)

    def draw_bool(self, probability):
        return self.random.random() < probability

    def allocate_id(self):
        self.last_id += 1
        return self.last_id

    def allocate_site(self):
        return f"/*site*/ {self.number * 1000 + self.allocate_id()}"

    def reserve_unknown_value(self, scope):
        """Returns whether the budget allows one more unknown value in `scope`, and if so deducts it."""
        is_available = self.unknown_value_budget >= scope.execution_count
        self.unknown_value_budget -= scope.execution_count * is_available
        return is_available

    # Expressions.

    def emit_condition(self, scope):
        if self.draw_bool(0.15):
            return f"{self.emit_simple_condition(scope)} {self.choose('&&', '||')} {self.emit_simple_condition(scope)}"
        return self.emit_simple_condition(scope)

    def emit_simple_condition(self, scope):
        form = self.choose("argument", "argument", "flag", "number", "unknown", "unknown", "use")
        negation = self.choose("", "", "!")
        usable = [resource for resource in scope.resources if not resource.open_condition]
        if form == "flag" and scope.flags:
            return negation + self.choose(*scope.flags)
        if form == "number":
            return f"{self.choose(*scope.counters)} {self.choose('==', '!=', '>', '<')} {self.choose(0, 1)}"
        if form == "use" and usable and self.reserve_unknown_value(scope):
            resource = self.choose(*usable)
            return negation + resource.make_call(resource.kind.use_method)
        if form == "unknown" and self.reserve_unknown_value(scope):
            return self.choose(f"UnknownBool({self.allocate_id()})", "!Step().ok()")
        return negation + self.choose("a", "b", "c")

    def emit_status_expression(self, scope):
        if self.draw_bool(0.7) and self.reserve_unknown_value(scope):
            return "Step()"
        return f"{self.emit_simple_condition(scope)} ? Failure() : Status()"

    # Releases.

    def emit_release(self, resource, scope):
        method = self.choose(*resource.kind.release_methods)
        if method == "Commit" and not self.reserve_unknown_value(scope):
            method = "Rollback"
        call = resource.make_call(method)
        return [self.choose(call, call, f"Finish({resource.expression})") + ";"]

    def emit_final_release(self, resource, scope):
        """Returns the statements that release or transfer `resource` at the end of a path. They may be omitted."""
        if self.draw_bool(self.omission_probability):
            return []
        if resource.is_guarded and not (resource.cancel_statement and self.draw_bool(0.3)):
            return []
        if self.draw_bool(0.06) and not resource.is_borrowed:
            lines = [f"store.{resource.kind.store_member}.push_back(std::move({resource.expression}));"]
        elif self.draw_bool(0.1) and self.statement_budget > 0:
            lines = [self.emit_helper_call(resource, scope, releases=True) + ";"]
        else:
            lines = self.emit_release(resource, scope)
        return make_conditional(resource.open_condition, [resource.cancel_statement] * resource.is_guarded + lines)

    def emit_exit_releases(self, scope, target_depth):
        return [
            line
            for resource in reversed(scope.resources[target_depth:])
            for line in self.emit_final_release(resource, scope)
        ]

    def requires_cleanup(self, scope, target_depth):
        """Returns whether an exit to `target_depth` gets explicit releases. A random omission also returns False."""
        has_unguarded = any(not resource.is_guarded for resource in scope.resources[target_depth:])
        return has_unguarded and not self.draw_bool(2 * self.omission_probability)

    # Statements.

    def emit_block(self, scope, min_statement_count=1):
        scope = replace(scope, depth=scope.depth + 1)
        weights = {
            self.emit_early_exit: 6,
            self.emit_status_check: 3,
            self.emit_use: 2,
            self.emit_flag_assignment: 2 * bool(scope.flags),
            self.emit_throwing_call: 1,
            self.emit_early_release: 2,
            self.emit_reacquisition: 0.7,
            self.emit_fatal_call: 0.3,
        }
        if scope.depth < 4:
            weights |= {
                self.emit_if_statement: 3,
                self.emit_loop: 3,
                self.emit_switch: 0.7,
                self.emit_try_statement: 1.5,
                self.emit_borrowing_call: 1.5,
                self.emit_lambda: 0.6,
                self.emit_resource_lifetime: 2.5 * scope.may_acquire,
            }
        lines = []
        for _ in range(self.random.randint(min_statement_count, 3)):
            if self.statement_budget > 0:
                self.statement_budget -= 1
                lines += self.random.choices(list(weights), list(weights.values()))[0](scope)
        return lines or [f"Work({self.allocate_id()});"] * min_statement_count

    def emit_use(self, scope):
        if not scope.resources or not self.reserve_unknown_value(scope):
            return []
        resource = self.choose(*scope.resources)
        return make_conditional(resource.open_condition, [resource.make_call(resource.kind.use_method) + ";"])

    def emit_flag_assignment(self, scope):
        return [f"{self.choose(*scope.flags)} = {self.choose('true', 'false', self.emit_condition(scope))};"]

    def emit_early_exit(self, scope):
        exits = [(f"return {self.choose('Status()', 'Failure()')};", scope.return_depth)] * 2
        exits += [
            (f"throw {self.choose('Error', 'Timeout', 'UnrelatedError')}();", scope.throw_depth),
            *scope.jumps * 2,
        ]
        statement, target_depth = self.choose(*exits)
        return make_conditional(self.emit_condition(scope), [*self.emit_exit_releases(scope, target_depth), statement])

    def emit_fatal_call(self, scope):
        return [f"if (UnknownBool({self.allocate_id()})) Fatal();"] * self.reserve_unknown_value(scope)

    def emit_error_propagation(self, scope, call):
        if not self.requires_cleanup(scope, scope.return_depth):
            return [f"RETURN_IF_ERROR({call});"]
        status = f"s{self.allocate_id()}"
        error_path = [*self.emit_exit_releases(scope, scope.return_depth), f"return {status};"]
        return make_conditional(f"Status {status} = {call}; !{status}.ok()", error_path)

    def emit_status_check(self, scope):
        if (
            self.draw_bool(0.3)
            and not self.requires_cleanup(scope, scope.return_depth)
            and self.reserve_unknown_value(scope)
        ):
            return [f"ASSIGN_OR_RETURN(v{self.allocate_id()}, Fetch());"]
        return self.emit_error_propagation(scope, self.emit_status_expression(scope))

    def wrap_in_rethrow(self, scope, lines):
        if not self.requires_cleanup(scope, scope.throw_depth):
            return lines
        handler = [*self.emit_exit_releases(scope, scope.throw_depth), "throw;"]
        return make_block("try", lines)[:-1] + make_block("} catch (...)", handler)

    def emit_throwing_call(self, scope):
        return self.wrap_in_rethrow(scope, [f"Require({self.emit_condition(scope)});"])

    def emit_try_statement(self, scope):
        inner_scope = replace(scope, throw_depth=len(scope.resources))
        body = self.emit_block(inner_scope, 0) + self.emit_throwing_call(inner_scope) * self.draw_bool(0.6)
        lines = make_block("try", body)
        for declaration in self.choose(*CATCH_CLAUSE_LISTS):
            handler = [f"RecordCatch({self.allocate_id()});", *self.emit_block(scope, 0)]
            lines = lines[:-1] + make_block(f"}} catch ({declaration})", handler)
        return lines

    def emit_early_release(self, scope):
        """Releases a resource before its scope ends. Unless a flag records that, later code may use it again."""
        flagged = [resource for resource in scope.resources if resource.flag]
        if flagged:
            resource = self.choose(*flagged)
            lines = make_conditional(resource.flag, [*self.emit_release(resource, scope), f"{resource.flag} = false;"])
        elif scope.resources and self.draw_bool(self.omission_probability):
            resource = self.choose(*scope.resources)
            lines = make_conditional(resource.open_condition, self.emit_release(resource, scope))
        else:
            return []
        return make_conditional(self.emit_condition(scope), lines)

    def emit_reacquisition(self, scope):
        owned = [resource for resource in scope.resources if not resource.is_borrowed]
        if not owned or not scope.may_acquire:
            return []
        resource = self.choose(*owned)
        lines = [] if self.draw_bool(self.omission_probability) else self.emit_release(resource, scope)
        return make_conditional(
            resource.open_condition,
            [*lines, f"{resource.expression} = {resource.kind.acquire_function}({self.allocate_site()});"],
        )

    def emit_if_statement(self, scope):
        lines = make_block(f"if ({self.emit_condition(scope)})", self.emit_block(scope))
        return lines[:-1] + make_block("} else", self.emit_block(scope)) if self.draw_bool(0.4) else lines

    def emit_switch(self, scope):
        inner_scope = scope.with_jumps("break;")
        cases = []
        for label in self.choose(["case 0:", "case 1:"], ["case 1:", "default:"], ["case 0:", "case 1:", "default:"]):
            cases += make_block(label, self.emit_block(inner_scope) + ["break;"] * self.draw_bool(0.8))
        return make_block(f"switch ({self.choose(*scope.counters)})", cases)

    def emit_loop(self, scope, emit_body=None):
        emit_body = emit_body or self.emit_block
        execution_count = scope.execution_count * ITERATIONS_PER_LOOP
        inner_scope = replace(scope, execution_count=execution_count).with_jumps("break;", "continue;")
        form = self.choose("count", "count", "rows", "rows", "while", "do", "infinite", "range")
        index = f"i{self.allocate_id()}"
        if form == "range":
            return make_block(f"for (int {index} : {{0, 1}})", [f"Work({index});", *emit_body(inner_scope)])
        if form == "count" or not self.reserve_unknown_value(scope):
            head = f"for (int {index} = 0; {index} < {self.choose('n', 'n', 2)}; ++{index})"
            return make_block(head, emit_body(replace(inner_scope, counters=(*scope.counters, index))))
        usable = [resource for resource in scope.resources if not resource.open_condition]
        if form == "rows" and usable:
            resource = self.choose(*usable)
            return make_block(f"while ({resource.make_call(resource.kind.use_method)})", emit_body(inner_scope))
        if form == "do":
            return make_block("do", emit_body(inner_scope), "} while (HasMore());")
        if form == "infinite":
            return make_block("for (;;)", ["if (!HasMore()) break;", *emit_body(inner_scope)])
        return make_block("while (HasMore())", emit_body(inner_scope))

    def emit_acquiring_loop(self, scope):
        return self.emit_loop(replace(scope, depth=1), self.emit_resource_lifetime)

    def emit_lambda(self, scope):
        resource_count = len(scope.resources)
        inner_scope = replace(scope, jumps=(), return_depth=resource_count, throw_depth=resource_count)
        name = f"step{self.allocate_id()}"
        lines = make_block(f"auto {name} = [&]() -> Status", [*self.emit_block(inner_scope), "return Status();"], "};")
        # A resource that the lambda stores in a captured variable is reported at the call, so the call lists the sites.
        sites = " ".join(re.findall(r"/\*site\*/ (\d+)", "".join(lines)))
        return lines + self.wrap_in_rethrow(scope, self.emit_error_propagation(scope, f"{name}(/*sites {sites}*/)"))

    def emit_helper_call(self, resource, scope, releases):
        """Defines a function that takes `resource`, and releases it if `releases` is true. Returns a call of it."""
        self.statement_budget -= 1
        by_pointer = self.draw_bool(0.3)
        parameter = ResourceVariable(resource.kind, "resource", is_indirect=by_pointer, is_borrowed=True)
        target_depth = int(not releases)
        inner_scope = Scope(
            resources=(parameter,),
            depth=2,
            execution_count=scope.execution_count,
            return_depth=target_depth,
            throw_depth=target_depth,
            may_acquire=False,
        )
        body = [*self.emit_block(inner_scope), *self.emit_exit_releases(inner_scope, target_depth), "return Status();"]
        name = f"Helper{self.number}_{self.allocate_id()}"
        linkage, declarator = self.choose("", "static "), "*" if by_pointer else "&"
        head = f"{linkage}Status {name}({resource.kind.type_name}{declarator} resource, {PARAMETERS})"
        self.helpers += make_block(head, body)
        flags = ", ".join(self.choose(flag, flag, flag, "!" + flag, "true", "false") for flag in "abc")
        return f"{name}({'&' * by_pointer}{resource.expression}, {flags}, n, store)"

    def emit_borrowing_call(self, scope):
        usable = [resource for resource in scope.resources if not resource.open_condition]
        if not usable:
            return []
        call = self.emit_helper_call(self.choose(*usable), scope, releases=False)
        return self.wrap_in_rethrow(scope, self.emit_error_propagation(scope, call))

    # Ownership.

    def emit_resource_lifetime(self, scope):
        lines, resource = self.emit_acquisition(scope)
        if self.draw_bool(0.3) and not resource.presence_condition:
            if self.draw_bool(2 * self.omission_probability):
                lines += self.emit_status_check(scope.with_resource(replace(resource, is_guarded=True)))
            guard, resource = self.emit_guard(resource, scope)
            lines += guard
        elif self.draw_bool(0.2) and not resource.presence_condition:
            resource = replace(resource, flag="open_" + resource.name)
            lines.append(f"bool {resource.flag} = true;")
        inner_scope = scope.with_resource(resource)
        if self.draw_bool(0.06):
            label = f"done_{resource.name}"
            lines += [*make_block("", self.emit_block(inner_scope.with_jumps(f"goto {label};"))), f"{label}:;"]
        else:
            lines += self.emit_block(inner_scope)
        lines += self.emit_final_release(resource, scope)
        return make_block("", lines) if scope.depth or self.draw_bool(0.2) else lines

    def emit_acquisition(self, scope):
        kind = self.choose(*RESOURCE_KINDS)
        name = f"r{self.allocate_id()}"
        direct, indirect = ResourceVariable(kind, name), ResourceVariable(kind, name, is_indirect=True)
        site = self.allocate_site()
        value_call, unique_call = f"{kind.acquire_function}({site})", f"{kind.acquire_function}Unique({site})"
        form = self.choose(
            *["value"] * 5, "unique", "shared", "moved", "factory", "out", "conditional", *["fallible"] * 2
        )
        if form == "unique":
            initializer = self.choose(unique_call, f"std::make_unique<{kind.type_name}>({value_call})")
            return [f"auto {name} = {initializer};"], indirect
        if form == "shared":
            return [f"std::shared_ptr<{kind.type_name}> {name} = {unique_call};"], indirect
        if form == "moved":
            return [f"auto first_{name} = {unique_call};", f"auto {name} = std::move(first_{name});"], indirect
        if form == "factory":
            factory = f"Open{self.number}_{name}"
            body = [f"auto resource = {kind.acquire_function}(site);", "Work(0);", "return resource;"]
            self.helpers += make_block(f"{kind.type_name} {factory}(int site)", body)
            return [f"auto {name} = {factory}({site});"], direct
        if form == "out":
            factory = f"Open{self.number}_{name}"
            head = f"void {factory}(int site, std::unique_ptr<{kind.type_name}>* out)"
            self.helpers += make_block(head, [f"*out = {kind.acquire_function}Unique(site);"])
            return [f"std::unique_ptr<{kind.type_name}> {name};", f"{factory}({site}, &{name});"], indirect
        if form == "conditional":
            condition = self.choose("a", "!b", "n > 0", "a && c")
            holder, initializer = self.choose(("optional", value_call), ("unique_ptr", unique_call))
            lines = [f"std::{holder}<{kind.type_name}> {name};", f"if ({condition}) {name} = {initializer};"]
            return lines, replace(indirect, presence_condition=self.choose(condition, name))
        if form == "fallible" and self.reserve_unknown_value(scope):
            namespace, colons, verb = kind.acquire_function.rpartition("::")
            try_call = f"{namespace}{colons}Try{verb}({site})"
            if self.draw_bool(0.3) and not self.requires_cleanup(scope, scope.return_depth):
                return [f"ASSIGN_OR_RETURN({name}, {try_call});"], direct
            if self.draw_bool(0.3):
                return [f"auto {name} = {try_call};"], replace(indirect, presence_condition=f"{name}.ok()")
            error_path = [*self.emit_exit_releases(scope, scope.return_depth), f"return {name}.status();"]
            return [f"auto {name} = {try_call};", *make_conditional(f"!{name}", error_path)], indirect
        return [f"{self.choose('auto', kind.type_name)} {name} = {value_call};"], direct

    def emit_guard(self, resource, scope):
        name, address, type_name = "guard_" + resource.name, "&" + resource.expression, resource.kind.type_name
        cleanup = f"absl::Cleanup {name} = [&] {{ {self.emit_release(resource, scope)[0]} }};"
        line, cancel_statement = self.choose(
            (cleanup, f"std::move({name}).Cancel();"),
            (cleanup, f"std::move({name}).Cancel();"),
            (f"Guard<{type_name}> {name}({address});", f"{name}.Dismiss();"),
            (f"std::unique_ptr<{type_name}, Finisher> {name}({address});", f"{name}.release();"),
            (f"std::shared_ptr<{type_name}> {name}({address}, Finisher());", ""),
        )
        return [line], replace(resource, is_guarded=True, cancel_statement=cancel_statement)
