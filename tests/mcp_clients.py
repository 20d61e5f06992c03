"""The official Python and TypeScript MCP clients, behind one interface that speaks wire JSON."""

import itertools
import json
import os
import shutil
import subprocess
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from harness import ROOT

CLIENTS = ROOT / "tests/clients"
NODE = shutil.which("node", path=f"{ROOT}/build/node/bin{os.pathsep}{os.environ['PATH']}")
PATIENCE = 60


class ProtocolError(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


@dataclass
class Call:
    outcome: Future
    cancel: object
    progress: list = field(default_factory=list)

    def result(self):
        return self.outcome.result(PATIENCE)


def on_wire(model):
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True)


class PythonClient:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def version(self):
        return self.client.protocol_version

    def tools(self):
        return on_wire(self.portal.call(self.client.list_tools))["tools"]

    def start(self, name, arguments, wants_progress=False):
        reports = []

        async def note(progress, total, message):
            reports.append({"progress": progress, "total": total, "message": message})

        async def call():
            listener = note if wants_progress else None
            try:
                return on_wire(await self.client.call_tool(name, arguments, None, listener))
            except MCPError as error:
                raise ProtocolError(error.code, error.message) from None

        outcome = self.portal.start_task_soon(call)
        return Call(outcome, outcome.cancel, reports)


@contextmanager
def python_client(target, revision, log):
    """It cannot be told which of the 2025 revisions to ask for, and asks for the last."""
    with start_blocking_portal() as portal, ExitStack() as stack:
        if "command" in target:
            transport = stdio_client(StdioServerParameters(**target, env=dict(os.environ)), log)
        else:
            headers = {"Authorization": f"Bearer {target['token']}"}
            http = httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False)
            stack.enter_context(portal.wrap_async_context_manager(http))
            transport = streamable_http_client(target["url"], http_client=http)
        client = Client(transport, mode="auto" if revision >= "2026" else "legacy")
        yield PythonClient(portal, stack.enter_context(portal.wrap_async_context_manager(client)))


class TypeScriptClient:
    def __init__(self, process):
        self.process = process
        self.calls = {}
        self.ids = itertools.count()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for event in map(json.loads, self.process.stdout):
            call = self.calls[event["id"]]
            if "progress" in event:
                call.progress.append(event["progress"])
            elif "error" in event:
                call.outcome.set_exception(ProtocolError(**event["error"]))
            else:
                call.outcome.set_result(event["result"])
        for call in list(self.calls.values()):
            if not call.outcome.done():
                call.outcome.set_exception(EOFError("the TypeScript client has ended"))

    def send(self, **order):
        print(json.dumps(order), file=self.process.stdin, flush=True)

    def order(self, action, **details):
        number = next(self.ids)
        self.calls[number] = Call(Future(), lambda: self.send(id=number, action="cancel"))
        self.send(id=number, action=action, **details)
        return self.calls[number]

    def version(self):
        return self.order("version").result()

    def tools(self):
        return self.order("list").result()

    def start(self, name, arguments, wants_progress=False):
        return self.order("call", name=name, arguments=arguments, wants_progress=wants_progress)


@contextmanager
def typescript_client(target, revision, log):
    command = [NODE, CLIENTS / "client.ts", json.dumps({"target": target, "revision": revision})]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
    )
    try:
        yield TypeScriptClient(process)
        process.stdin.close()
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        process.wait()
