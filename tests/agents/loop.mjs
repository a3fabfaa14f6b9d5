// Runs the loop with the official TypeScript SDK's client. The argument says how to reach two agents, and how to promote.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const { sdk, agents, promote } = JSON.parse(process.argv[2]);
const load = (path) => createRequire(`${sdk}/`)(`@modelcontextprotocol/sdk/client/${path}.js`);

async function connect({ url, token, command, args }) {
  const headers = { Authorization: `Bearer ${token}` };
  const transport = url
    ? new (load("streamableHttp").StreamableHTTPClientTransport)(new URL(url), { requestInit: { headers } })
    : new (load("stdio").StdioClientTransport)({ command, args, env: process.env });
  const client = new (load("index").Client)({ name: "loop", version: "1" });
  await client.connect(transport);
  await client.listTools();
  return client;
}

async function call(client, name, parameters) {
  const { content, isError } = await client.callTool({ name, arguments: parameters });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

async function loop(worker, reader, claim) {
  const packetId = (await call(worker, "get_packet", { purpose: "deploy" })).match(/End of packet ([\w-]+)/)[1];
  const claims = [{ content: claim, kind: "caution" }];
  const [receipt] = JSON.parse(await call(worker, "submit_return", { packet_id: packetId, claims }));
  const before = await call(reader, "get_packet", { purpose: "deploy" });
  execFileSync(promote[0], [...promote.slice(1), receipt.id]);
  const after = await call(reader, "get_packet", { purpose: "deploy" });
  return { claim, packetId, before, after };
}

const [one, other] = await Promise.all(agents.map(connect));
const rounds = [await loop(one, other, "Never deploy on Friday"), await loop(other, one, "Never deploy at night")];
await Promise.all([one.close(), other.close()]);
console.log(JSON.stringify(rounds));
