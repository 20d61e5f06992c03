"""Hooks that keep schemathesis an admin with no route left out. It may sign out, revoke its token,
and demote or remove its user; when it has, it gets a new admin from the command line."""

import itertools
import json
from urllib.parse import urljoin

import requests
import schemathesis

from serving import add_user

names = (f"fuzzer{number}" for number in itertools.count())
headers: dict[str, str] = {}


@schemathesis.hook
def before_call(_: schemathesis.HookContext, case: schemathesis.Case, kwargs: dict) -> None:
    if not headers:
        headers["Authorization"] = f"Bearer {add_user(next(names), '--admin')}"
    case.headers.update(headers)


@schemathesis.hook
def after_call(
    _: schemathesis.HookContext, case: schemathesis.Case, response: schemathesis.Response
) -> None:
    with open("calls.jsonl", "a") as calls:
        print(json.dumps([case.operation.label, response.status_code]), file=calls)
    if case.method.upper() != "GET" and response.status_code < 300:
        me = requests.get(urljoin(response.request.url, "/api/v1/auth/me"), headers=headers)
        if me.json().get("role") != "admin":
            headers.clear()
