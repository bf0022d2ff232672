"""Past a limit of docs/limits.md comes a refusal that names it; below one, size alone is no obstacle."""
import os
import subprocess

import pytest
from harness import SHEAVE

MANY = 100_000


def model(body, before=""):
    return f"{before}\nmodel M\n{body}\nend M;\n"


def ladder(first, rung, height):
    return first + "".join(rung.format(new=i + 1, old=i) for i in range(height))


def function(body):
    return f"function f input Real x; output Integer y = 0; algorithm {body} end f;"


REFUSED = {
    "parentheses": (model(f"Real x = {'(' * MANY}1{')' * MANY};"), "2000 levels"),
    "braces": (model(f"Real x = {'{' * MANY}1{'}' * MANY};"), "2000 levels"),
    "modifiers": (model(f"Real x{'(a' * MANY}{')' * MANY};"), "2000 levels"),
    "classes": (model("model A " * MANY + "end A;" * MANY), "2000 levels"),
    "if-equations": (model("equation " + "if true then " * MANY + "end if;" * MANY), "2000 levels"),
    "a class in itself": (model("M m;"), "contains itself"),
    "a growing recursion": (model("parameter Integer n = 1; M a(n = n + 1) if n > 0;"), "250"),
    "inheritance": (
        model("A1000 a;", ladder("model A0 end A0;", "model A{new} extends A{old}; end A{new};", 1000)), "500"),
    "an array": (model("Real x[1000000000000];"), "20000000"),
    "arrays in arrays": (model("A a[100000];", "model A Real x[100000]; end A;"), "20000000"),
    "an array's value": (model("parameter Real x = sum(fill(1, 1000000000000));"), "20000000"),
    "loops": (model("equation for i in 1:100000, j in 1:100000 loop end for;"), "20000000"),
    "a chain of parameters": (
        model(ladder("parameter Integer p0 = 1;", "parameter Integer p{new} = p{old};", 30_000) + "Real x[p30000];"),
        "20000"),
    "recursion while compiling": (model("Real x[f(1)];", function("y := f(x + 1);")), "limit"),
    "recursion while running": (model("Real x = f(time);", function("y := f(x + 1) + 1;")), "limit"),
    "a loop while compiling": (model("Real x[f(1)];", function("while true loop y := 1; end while;")), "120 million"),
}

ACCEPTED = {
    "parentheses": (model(f"Real x = {'(1 + ' * 1990}time{')' * 1990};"), 1991),
    "calls": (model(f"Real x = {'max(0, ' * 1990}time{')' * 1990};"), 1),
    "recursion while compiling": (
        model("Real x = sum(ones(f(5000)));", function("y := if x > 0 then f(x - 1) + 1 else 0;")), 5000),
    "a long sum": (model(f"Real x = time{' + time' * 20_000};"), 20_001),
    "many branches": (model("Real x = if time < 0 then 0"
                            + "".join(f" elseif time < {i}.5 then {i}" for i in range(2000)) + " else 0;"), 1),
    "a chain of parameters": (
        model(ladder("parameter Real p0 = 1;", "parameter Real p{new} = p{old} + 1;", 20_000) + "Real x = p20000;"),
        20_001),
    "a chain of variables": (
        model(ladder("Real v0 = time;", "Real v{new} = v{old} + 1;", 20_000) + "Real x = v20000;"), 20_001),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(folder, name):
    text, says = REFUSED[name]
    folder.write("M.mo", text)
    (message,) = folder.sheave("simulate", "M.mo", "M", "--diagnostics", "json", status=1).messages()
    assert says in message["message"] and message["file"] == "M.mo"


@pytest.mark.parametrize("name", ["parentheses", "a class in itself", "an array", "recursion while compiling"])
def test_a_refusal_takes_little_memory(folder, name):
    child = subprocess.Popen([SHEAVE, "check", folder.write("M.mo", REFUSED[name][0])], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 1 and usage.ru_maxrss < 2 * 1024**2  # KiB


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(folder, name):
    text, at_one = ACCEPTED[name]
    folder.write("M.mo", text)
    folder.sheave("simulate", "M.mo", "--select", "x", "--interval", "1")
    assert folder.columns("M.csv")["x"][-1] == at_one
