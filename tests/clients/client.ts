// Puts the official TypeScript client at the service of tests/mcp_clients.py. Its argument says
// how to connect; then each line of input is an order, and each line of output an event of one.

import { createInterface } from "node:readline";

import {
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

type Target = { command: string; args: string[] } | { url: string; token: string };

interface Order {
  id: number;
  action: "version" | "list" | "call" | "cancel";
  name: string;
  arguments: Record<string, unknown>;
  wants_progress: boolean;
}

function transportTo(target: Target): Transport {
  if ("command" in target) {
    return new StdioClientTransport({ ...target, env: process.env as Record<string, string> });
  }
  const headers = { Authorization: `Bearer ${target.token}` };
  return new StreamableHTTPClientTransport(new URL(target.url), { requestInit: { headers } });
}

async function connect(target: Target, revision: string): Promise<Client> {
  const client = new Client(
    { name: "querent-tests", version: "1" },
    revision >= "2026"
      ? { versionNegotiation: { mode: "auto" } }
      : { supportedProtocolVersions: [revision] },
  );
  await client.connect(transportTo(target));
  return client;
}

function emit(event: object): void {
  console.log(JSON.stringify(event));
}

async function carryOut(client: Client, order: Order, signal: AbortSignal): Promise<unknown> {
  if (order.action === "version") return client.getNegotiatedProtocolVersion();
  if (order.action === "list") return (await client.listTools()).tools;
  const onprogress = (progress: object) => {
    emit({ id: order.id, progress });
  };
  return client.callTool(
    { name: order.name, arguments: order.arguments },
    order.wants_progress ? { signal, onprogress } : { signal },
  );
}

const { target, revision } = JSON.parse(process.argv[2]) as { target: Target; revision: string };
const client = await connect(target, revision);
// The client checks a result against its tool's output schema only once it has seen the list.
await client.listTools();

const controllers = new Map<number, AbortController>();
for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line) as Order;
  if (order.action === "cancel") {
    controllers.get(order.id)?.abort();
    continue;
  }
  const controller = new AbortController();
  controllers.set(order.id, controller);
  carryOut(client, order, controller.signal).then(
    (result) => {
      emit({ id: order.id, result });
    },
    (error: unknown) => {
      const code = error instanceof ProtocolError ? error.code : null;
      emit({ id: order.id, error: { code, message: String(error) } });
    },
  );
}
await client.close();
