"""Rewrites that move a region of a function body into a common C++ structure, which runs it exactly once.

Each function in STRUCTURES takes a Region. It returns the definitions that the structure needs, and the expression that
replaces the region.
"""

import re
from typing import NamedTuple


class Region(NamedTuple):
    """A statement if `type_name` is void, and otherwise an expression of that type."""

    name: str
    type_name: str
    code: str
    parameters: str
    arguments: str

    @property
    def is_statement(self):
        return self.type_name == "void"

    @property
    def body(self):
        return self.code if self.is_statement else f"return {self.code};"


def wrap_in_expected(region):
    result_type = f"std::expected<{region.type_name}, int>"
    if region.is_statement:
        definition = f"{result_type} {region.name}() {{ return {{}}; }}"
        return [definition], f"{region.name}().transform([&] {{ {region.code} }}).value()"
    definition = f"{result_type} {region.name}({region.parameters}) {{ {region.body} }}"
    return [definition], f"{region.name}({region.arguments}).value()"


def wrap_in_pimpl(region):
    name, type_name = region.name, region.type_name
    members = "".join(f"{parameter}; " for parameter in region.parameters.split(", ") if parameter)
    definitions = [
        f"class {name} {{ public: explicit {name}({region.parameters}); ~{name}(); {type_name} Call();",
        "private: struct Impl; std::unique_ptr<Impl> impl_; };",
        f"struct {name}::Impl {{ {members} {type_name} Call() {{ {region.body} }} }};",
        f"{name}::{name}({region.parameters}) : impl_(new Impl{{{region.arguments}}}) {{}}",
        f"{name}::~{name}() = default;",
        f"{type_name} {name}::Call() {{ return impl_->Call(); }}",
    ]
    return definitions, f"{name}({region.arguments}).Call()"


def wrap_in_coroutine(region):
    name = region.name
    if region.is_statement:
        code = re.sub(r"\breturn;", "co_return;", region.code)
        return [f"EagerTask {name}({region.parameters}) {{ {code} co_return; }}"], f"{name}({region.arguments})"
    output = f"std::optional<{region.type_name}>"
    parameters = ", ".join(filter(None, [f"{output}& output", region.parameters]))
    arguments = ", ".join(filter(None, ["output", region.arguments]))
    definitions = [
        f"EagerTask Fill{name}({parameters}) {{ output.emplace({region.code}); co_return; }}",
        f"{region.type_name} {name}({region.parameters}) {{",
        f"{output} output; Fill{name}({arguments}); return *std::move(output); }}",
    ]
    return definitions, f"{name}({region.arguments})"


def wrap_in_two_overrides(region):
    name, signature = region.name, f"{region.type_name} Call({region.parameters})"
    call = f"return Shared{name}({region.arguments});"
    definitions = [
        f"{region.type_name} Shared{name}({region.parameters}) {{ {region.body} }}",
        f"struct {name} {{ virtual {signature} = 0; }};",
        f"struct Plain{name} : {name} {{ {signature} override {{ {call} }} }};",
        f"struct Logged{name} : {name} {{ {signature} override {{ Use(true); {call} }} }};",
        f"{name}& Get{name}();",
    ]
    return definitions, f"Get{name}().Call({region.arguments})"


def wrap_in_table_entry(region):
    """Stores the region in a map, as a lambda that captures its variables by reference."""
    table_type = f"std::map<int, std::function<{region.type_name}()>>"
    entry = f"[&]() -> {region.type_name} {{ {region.body} }}"
    return [], f"[&] {{ {table_type} table; table.emplace(1, {entry}); return table.at(1)(); }}()"


STRUCTURES = {
    "expected": wrap_in_expected,
    "pimpl": wrap_in_pimpl,
    "coroutine": wrap_in_coroutine,
    "second override": wrap_in_two_overrides,
    "table entry": wrap_in_table_entry,
}


ROUTER = """struct Router { std::map<int, std::function<void()>> routes;
void Add(int path, std::function<void()> handler) { routes.emplace(path, std::move(handler)); }
void Dispatch(int path) { if (auto route = routes.find(path); route != routes.end()) route->second(); } };"""


def use_range_pipelines(body):
    """Returns `body` with views in its loops, behind a test of a vector that a pipeline fills."""
    body = body.replace(" : rows)", " : rows | std::views::take(1000))")
    body = body.replace(">(rows))", ">(rows) | std::views::all)")
    body = body.replace("while (HasMore())", "for (int _ : std::views::iota(0) | std::views::take_while(HasMoreAt))")
    numbers = "(std::views::iota(0, 3) | std::views::filter(IsPositive) | std::ranges::to<std::vector>())"
    return f"if ({numbers}.empty()) return; {body}"
