"""Makes the installed spanner-tidy program a file of a repository."""

def _installed_tool_impl(ctx):
    # The installation puts a link beside this module. A copy from git has none.
    program = ctx.path(Label("//:MODULE.bazel")).dirname.get_child("spanner-tidy")
    if not program.exists:
        program = ctx.which("spanner-tidy")
    if not program:
        fail("spanner-tidy is not on the PATH; install it, or name it with --@spanner_tidy//:tool")
    ctx.symlink(program, "spanner-tidy")
    ctx.file("BUILD.bazel", 'exports_files(["spanner-tidy"])\n')

installed_tool = repository_rule(implementation = _installed_tool_impl, environ = ["PATH"], local = True)
