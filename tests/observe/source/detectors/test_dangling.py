import pytest

from phionyx_gate.model.change import Detector

FEES = "RATE = 50\n\ndef fee(days):\n    return days * RATE\n"
DESK = "class Desk:\n    def __init__(self):\n        self.open = True\n    def lend(self):\n        return 1\n"
PYTHON = {"src/loans/__init__.py": "", "src/loans/fees.py": FEES, "src/loans/desk.py": DESK}
RENAMED = {"src/loans/fees.py": FEES.replace("def fee", "def charge")}
USER = "src/loans/user.py"
JS_FEES = "export function fee(days) { return days }\nexport class Desk { constructor() {} lend() {} }\n"
JS = {"src/fees.ts": JS_FEES, "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"],}}} // c'}
JS_RENAMED = {"src/fees.ts": JS_FEES.replace("fee(", "charge(").replace("lend", "give")}


@pytest.fixture
def dangling(detections):
    def see(base, change):
        return [(d.path, d.line, d.detail) for d in detections(base, change) if d.detector is Detector.DANGLING]

    return see


def users(sources, ending):
    folder = "src/loans" if ending == "py" else "src"
    return {f"{folder}/user{number:02}.{ending}": source for number, source in enumerate(sources)}


def paths(found):
    return sorted(path for path, _, _ in found)


def test_a_finding_says_what_went_and_from_where(dangling):
    base = PYTHON | {USER: "from loans import fees\n\ndef due():\n    return fees.fee(3)\n"}
    assert dangling(base, RENAMED) == [(USER, 4, "refers to `fee`, which the change removed from src/loans/fees.py")]


def test_python_callers_left_on_an_old_name(dangling):
    left = users(
        [
            "from loans.fees import fee",
            "from .fees import RATE, fee as cost",
            "import loans.fees\nloans.fees.fee(1)",
            "import loans.fees as f\ndef due():\n    return f.fee(1)",
            "from . import fees\nTABLE = {'late': fees.fee}",
            "from loans.every import fee",
            "from loans.desk import Desk\nDesk().lend()",
            "from loans.desk import Desk\ndef f():\n    desk = Desk()\n    return desk.lend()",
            "from loans.desk import Desk\nclass Night(Desk):\n    def __init__(self):\n        self.lend()",
            "from loans.fees import *\nfee(1)",
            "import loans.old",
            "from loans import old",
        ],
        "py",
    )
    base = PYTHON | left | {"src/loans/every.py": "from .fees import *", "src/loans/old.py": "A = 1"}
    change = RENAMED | {"src/loans/desk.py": DESK.replace("lend", "give"), "src/loans/old.py": None}
    assert paths(dangling(base, change)) == list(left)


def test_a_parameter_is_of_the_class_that_it_is_declared_as(dangling):
    typed = {
        USER: "from loans.desk import Desk\ndef f(desk: Desk):\n    desk.lend()",
        "src/user.ts": "import { Desk } from './fees'\nconst f = (desk: Desk) => desk.lend()",
    }
    change = JS_RENAMED | {"src/loans/desk.py": DESK.replace("lend", "give")}
    assert paths(dangling(PYTHON | JS | typed, change)) == list(typed)
    heir = {"src/loans/night.py": "from loans.desk import Desk\nclass Night(Desk):\n    def lend(self): ..."}
    assert dangling(PYTHON | JS | heir, change) == []


def test_python_names_that_the_project_never_had(dangling):
    invented = users(
        [
            "def f():\n    from loans.fees import vat",
            "from loans.taxes import vat",
            "from . import taxes",
            "from loans import fees\nfees.vat(1)",
            "def f(a):\n    return json.dumps(a)",
            "def f(vat):\n    pass\ndef g():\n    return f'{vat}'",
            "class A:\n    vat = 1\n    def f(self):\n        return vat",
            "class A:\n    def __init__(self):\n        self.vat()",
        ],
        "py",
    )
    assert paths(dangling(PYTHON, invented)) == list(invented)


def test_python_that_only_looks_dangling(dangling):
    sound = users(
        [
            "from requests import vat\nimport os.vat",
            "try:\n    from loans.fees import vat\nexcept ImportError:\n    vat = None",
            "from loans import fees\nif hasattr(fees, 'vat'):\n    fees.vat()",
            "from loans import fees\nwith raises(AttributeError):\n    fees.vat\nfrom pytest import raises",
            "from loans.lazy import vat",
            "from loans._version import version\nfrom loans import built, fast",
            "from loans import fees\ndef f(fees):\n    return fees.vat",
            "from loans import fees\nfees.extra = 1\nprint(fees.extra, fees.__doc__)",
            "from os import *\ngetcwd()",
            "def f():\n    global a\n    a = [b for b in 'x' if (c := b)]\n    return c\ndef g():\n    return a",
            "def f(*a, b: int = 1, **c):\n    with open(file=a) as (d, e):\n        return a, b, c, d, e",
            "def f(a):\n    match a:\n        case [*c] | {**c} | int(real=b) as d:\n            return b, c, d",
            "def f[T](a: T) -> T:\n    return a\ntype Pair[K] = tuple[K, K]",
            "class Mixin:\n    def f(self):\n        return self.vat()",
            "from flask import Flask\nclass A(Flask):\n    def __init__(self):\n        self.vat()",
            "class P:\n    def __init__(self):\n        self.vat()\nclass Q(P):\n    def vat(self): ...",
            "from loans.fees import vat  # type: ignore",
            "class R:\n    def __init__(self, kinds):\n        self.shown = [cls for cls in kinds if cls.public]",
            "class R:\n    def __init__(self, kinds):\n        for cls in kinds:\n            cls.enrol()",
        ],
        "py",
    )
    beside = {"src/loans/lazy.py": "def __getattr__(name): ...", "src/loans/fast.pyx": "", ".gitignore": "built.py"}
    namesake = {"plugins/openai.py": "", "plugins/chat.py": "from openai import Client"}
    assert dangling(PYTHON | beside, sound | namesake) == []


def test_a_fault_of_the_base_is_not_the_changes(dangling):
    old = "from loans import fees\ndef f():\n    return fees.vat(1)\n"
    assert dangling(PYTHON | {USER: old}, {USER: old.replace("(1)", "(2)")}) == []


def test_a_name_that_lives_on(dangling):
    base = PYTHON | {USER: "from loans.fees import fee\ndef f(order):\n    return order.lend(fee)"}
    moved = {"src/loans/fees.py": "from loans.costs import fee", "src/loans/costs.py": FEES}
    assert dangling(base, moved | {"src/loans/desk.py": DESK.replace("lend", "give")}) == []


def test_a_function_that_moved_without_its_constant(dangling):
    moved = {"src/loans/fees.py": "RATE = 50\n", "src/loans/desk.py": DESK + FEES.partition("\n")[2]}
    assert dangling(PYTHON, moved) == [("src/loans/desk.py", 8, "refers to `RATE`, which this file does not define")]


def test_javascript_callers_left_on_an_old_name(dangling):
    left = users(
        [
            "import { fee } from './fees'",
            "import { fee as cost } from './fees.js'",
            "import * as fees from '@/fees'\nfees.fee(1)",
            "export { fee } from './fees'",
            "import { fee } from './all'",
            "const { fee } = await import('./fees')",
            "import { Desk } from './fees'\nconst desk = new Desk()\ndesk.lend()",
            "const { due } = require('./common')",
            "import './old'",
            "function cap(a) { return a }\nexport const f = () => cap(1)",
        ],
        "ts",
    )
    base = {
        "src/all/index.ts": "export * from '../fees'",
        "src/old.js": "",
        "src/common.js": "module.exports = { due }",
    }
    change = {
        "src/old.js": None,
        "src/common.js": "module.exports = { owed }",
        "src/user09.ts": "export const f = () => cap(1)",
    }
    assert paths(dangling(JS | left | base, JS_RENAMED | change)) == list(left)


def test_javascript_names_that_the_project_never_had(dangling):
    invented = users(
        ["import { vat } from './fees'", "import fees from './fees'", "import type { A } from '@/taxes'"], "ts"
    )
    assert paths(dangling(JS, invented)) == list(invented)


def test_a_project_may_drop_its_own_version_of_what_the_platform_has(dangling):
    user = "export class Bus extends EventTarget {}"
    assert dangling({"bus.js": f"import EventTarget from 'event-target-shim'\n{user}"}, {"bus.js": user}) == []


def test_javascript_that_only_looks_dangling(dangling):
    sound = users(
        [
            "import { vat } from 'taxes'\nanyGlobal(vat)",
            "import logo from './logo.svg?url'\nimport './style.css'\nimport App from './App'",
            "import { vat } from './open'\nimport { a } from './spread'",
            "import { a } from '../dist/a.js'\nimport type { B } from './$types'\nimport c from './built'",
            "import * as fees from './fees'\nif (fees.vat) {}",
            "// @ts-expect-error\nimport { vat } from './fees'",
            "try { require('./optional') } catch {}",
            "export const f = () => fetch('/') + structuredClone(1)",
            "import { make } from './packages/core/src/make.ts'",
        ],
        "ts",
    )
    base = {
        "src/open.ts": "export * from 'taxes'",
        "src/spread.js": "module.exports = { ...other }",
        "src/style.css": "",
        "src/App.vue": "",
        "src/user07.ts": "import fetch from 'node-fetch'\nfunction structuredClone() {}\n" + sound["src/user07.ts"],
        ".gitignore": "built.ts",
    }
    assert dangling(JS | base, sound) == []
