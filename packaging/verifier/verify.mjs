#!/usr/bin/env node
// This program verifies a Muniment packet against a pinned trust root. It follows README.md, section by section.

import { createHash, createPublicKey, verify as verifySignature } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const PAYLOAD_TYPE = "application/vnd.muniment.packet.v1+json";
const RENDERERS = ["text/1", "text/2", "seed/1", "seed/2"];
const ROLES = ["owner", "reviewer", "proposer", "reader", "server"];
const STAKES = ["low", "medium", "high"];
const REQUIRED_FACTS = new Map([
  ["workspace.founded/1", ["device"]],
  ["member.admitted/1", ["device", "role"]],
  ["member.removed/1", ["member", "cut"]],
  ["key.rotated/1", ["key", "device", "consents", "cut"]],
  ["device.authorised/1", ["device", "consents"]],
  ["device.removed/1", ["device", "cut"]],
  ["two_person.set/1", ["before"]],
  ["memory.decided/1", ["disposition", "version"]],
  ["rule.set/1", ["mode", "terms"]],
  ["rule.applied/1", ["rule", "warrant", "slot", "version", "statement"]],
]);

/** No verdict can be given, because a newer Muniment wrote the packet or the root. */
export class UpgradeNeeded extends Error {}

class NotAuthentic extends Error {}

function demand(holds, otherwise) {
  if (!holds) throw new NotAuthentic(otherwise);
}

// Notation

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const hash = (...parts) => createHash("sha256").update(bytes(...parts)).digest("hex");
const encloses = (outer, inner) => !outer || inner === outer || inner.startsWith(`${outer}/`);
const tidy = (text) => text.split(/[\p{White_Space}\x1c-\x1f]+/u).filter(Boolean).join(" ");
const opaque = (workspace, name) => letters(`${workspace}\0${name}`, 10);

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${members.join(",")}}`;
}

function base64(text) {
  const decoded = Buffer.from(text, "base64");
  const spelled = text.replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "");
  demand(decoded.toString("base64url") === spelled, "It holds malformed base64.");
  return decoded;
}

function letters(text, length) {
  const number = BigInt(`0x${hash(text).slice(0, 32)}`);
  return Array.from({ length }, (_, place) => "abcdefghijkmnpqrstuvwxyz"[(number / 24n ** BigInt(place)) % 24n]).join("");
}

function opaqueScope(workspace, scope) {
  const steps = scope ? scope.split("/") : [];
  return steps.map((_, depth) => opaque(workspace, steps.slice(0, depth + 1).join("/"))).join("/");
}

function signedBy(key, message, signature) {
  if (!/^[0-9a-f]{64}$/.test(key)) return false;
  const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(key, "hex").toString("base64url") };
  return verifySignature(null, message, createPublicKey({ key: jwk, format: "jwk" }), signature);
}

// Events

function readEvent(shown) {
  const header = JSON.parse(shown.header);
  const signed = signedBy(header.actor, bytes("muniment event\n", shown.header), base64(shown.signature));
  demand(signed, "An enclosed event does not carry its actor's signature.");
  const salt = shown.salt && shown.body ? base64(shown.salt) : null;
  demand(!salt || (salt.length === 16 && hash(salt, shown.body) === header.body), "An event's body was changed.");
  return { ...header, id: hash(shown.header), name: salt ? JSON.parse(shown.body).name : undefined };
}

const is = (event, type) => event.type === type && REQUIRED_FACTS.get(type).every((name) => event.facts[name] != null);
const inOrder = (a, b) => a.clock[0] - b.clock[0] || a.clock[1] - b.clock[1] || (a.id < b.id ? -1 : 1);
const keptBy = (cuts, events) => events.filter((event) => cuts.every((cut) => cut.kept?.includes(event.id)));
const cutsOf = (events) => events.map((event) => event.facts.cut);

function covers(cut, event) {
  const head = cut.heads?.[event.chain];
  return Array.isArray(head) && (event.seq < head[0] || event.id === head[1]);
}

function consented({ actor, facts: { consents } }, ...keys) {
  const message = bytes("muniment key consent\n", actor);
  return consents.length === keys.length && keys.every((key, at) => signedBy(key, message, Buffer.from(consents[at], "hex")));
}

const rotations = (events) =>
  events.filter((event) => is(event, "key.rotated/1") && consented(event, event.facts.key, event.facts.device));

// The trust root and the roster

class Roster {
  reviewers = new Map();
  devices = new Map();
  cuts = new Map();
  policies = [];
  #counted = new Set();
  #removals = [];
  #queue = [];
  #events;

  constructor({ workspace, root }, events) {
    this.workspace = workspace;
    this.#events = [...new Map(events.map((event) => [event.id, event])).values()]
      .filter((event) => event.workspace === workspace && event.chain.startsWith("r") && event.subjects.includes("roster"))
      .sort(inOrder);
    const byRoot = this.#signedWith(root);
    const founding = keptBy(cutsOf(rotations(byRoot)), byRoot).find((event) => is(event, "workspace.founded/1"));
    if (founding) this.#enrol({ id: root, name: founding.name ?? "the owner", role: "owner", scopes: [] }, root, founding);
    while (this.#queue.length) {
      this.#queue.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
      this.#settle(this.#queue.shift());
    }
  }

  /** Keep the events that a member signed while that key was theirs, and stop at any that cannot be understood. */
  recognised(events) {
    const found = events.filter((event) => {
      const kept = this.#counted.has(event.id) || (this.cuts.get(event.actor) ?? []).every((cut) => covers(cut, event));
      return event.workspace === this.workspace && this.#holds(event.actor) && kept;
    });
    if (found.some((event) => event.format > 2 || (event.critical && !REQUIRED_FACTS.has(event.type)))) {
      throw new UpgradeNeeded("An event was written by a newer Muniment. Upgrade this verifier.");
    }
    return found;
  }

  /** Return the member who signed the event, if they decide in this opaque scope. */
  decider(event, scope) {
    const member = (event.chain.startsWith("r") ? this.reviewers : this.devices).get(event.actor);
    const reviews = member?.role === "owner" || member?.role === "reviewer";
    return reviews && (!member.scopes.length || member.scopes.some((each) => encloses(each, scope))) ? member : null;
  }

  #settle(member) {
    const removals = this.#removals.filter((event) => event.facts.member === member.id);
    let key = this.reviewers.has(member.id) ? member.id : null;
    while (key) {
      const events = keptBy(cutsOf(removals), this.#signedWith(key));
      const rotated = rotations(events);
      const last = (event) => Number(event.type === "device.removed/1");
      for (const event of keptBy(cutsOf(rotated), events).sort((a, b) => last(a) - last(b))) this.#apply(member, event);
      this.#revoke(member, rotated);
      key = rotated.length === 1 && this.#issue(member, rotated[0].facts.key, rotated[0]) ? rotated[0].facts.key : null;
    }
    this.#revoke(member, removals);
  }

  #apply(signer, event) {
    const { facts } = event;
    const owner = signer.role === "owner";
    if (owner && is(event, "member.admitted/1") && ROLES.includes(facts.role)) {
      const [id, role] = facts.key ? [facts.key, facts.role] : [facts.device, "server"];
      const scopes = role === "reviewer" ? (facts.scopes ?? []) : [];
      this.#enrol({ id, name: event.name ?? id.slice(0, 8), role, scopes }, facts.key, event);
    } else if (owner && is(event, "member.removed/1")) {
      this.#removals.push(event);
    } else if (is(event, "device.authorised/1") && consented(event, facts.device)) {
      this.#issue(signer, null, event);
    } else if (is(event, "device.removed/1") && this.devices.get(facts.device) === signer) {
      this.#cut([facts.device], event);
    } else if (owner && is(event, "two_person.set/1")) {
      this.#counted.add(event.id);
      this.policies.push({ ...facts, id: event.id });
    }
  }

  #enrol(member, key, event) {
    if (this.#issue(member, key, event)) this.#queue.push(member);
  }

  #issue(member, key, event) {
    if (this.#holds(key) || this.#holds(event.facts.device)) return false;
    if (key) this.reviewers.set(key, member);
    this.devices.set(event.facts.device, member);
    this.#counted.add(event.id);
    return true;
  }

  #revoke(member, events) {
    const keys = [...this.reviewers, ...this.devices].filter(([, holder]) => holder === member).map(([key]) => key);
    for (const event of events) this.#cut(keys, event);
  }

  #cut(keys, event) {
    for (const key of keys) this.cuts.set(key, [...(this.cuts.get(key) ?? []), event.facts.cut]);
    this.#counted.add(event.id);
  }

  #holds(key) {
    return this.reviewers.has(key) || this.devices.has(key);
  }

  #signedWith(key) {
    return this.#events.filter((event) => event.actor === key);
  }
}

// Approvals

const typedReopening = (item) => (item.review_by ? "" : item.reopen_conditions);

function statementOf(item, salt) {
  const { author, source, trust, evidence } = item.provenance;
  const { paths = [], commands = [], topic = "" } = item.applies_when ?? {};
  const parts = [
    [item.content, item.short_form, item.use_guidance, typedReopening(item)],
    [item.kind, item.truth_class, item.confidence, item.stakes, item.scope, item.boundary],
    [author, source, trust, evidence],
  ];
  if (paths.length || commands.length || topic) parts.push([paths, commands, topic]);
  return hash(salt, canonical(parts));
}

function byReviewers(item, scope, statement, events, roster) {
  const decisions = events.filter(
    (event) =>
      is(event, "memory.decided/1") &&
      event.chain.startsWith("r") &&
      event.subjects[0] === item.id &&
      event.facts.statement === statement &&
      roster.decider(event, scope),
  );
  const ruledOut = item.standing === "ruled_out";
  const opposing = decisions.filter(({ facts }) => facts.disposition === (ruledOut ? "promote" : "reject"));
  const standing = decisions.filter(({ id }) => !opposing.some(({ facts }) => facts.after?.includes(id)));
  const saying = (word) => standing.filter(({ facts }) => facts.disposition === word && !!facts.ruled_out === ruledOut);
  const approvals = ruledOut ? saying("reject") : saying("promote").length ? saying("promote") : saying("retire");
  return approvals.map((event) => ({ event, name: roster.decider(event, scope).name }));
}

function byRule(item, scope, statement, events, roster) {
  for (const event of events.filter((each) => is(each, "rule.applied/1") && !each.chain.startsWith("r"))) {
    const { facts } = event;
    const warrant = events.find((each) => each.id === facts.warrant && is(each, "rule.set/1") && each.chain.startsWith("r"));
    const signer = warrant?.subjects[0] === item.rule && warrant.facts.mode === "live" && roster.decider(warrant, "");
    if (!signer || !roster.decider(event, scope) || facts.rule !== item.rule || facts.statement !== statement) continue;
    const { terms } = warrant.facts;
    const subjects = [item.id, `results-${item.rule}`, `s-${letters(`${facts.warrant} ${facts.slot}`, 16)}`];
    const inTime = warrant.clock[0] <= event.clock[0] && event.clock[0] <= Date.parse(terms.until);
    const warranted = event.actor === terms.device && facts.slot >= 0 && facts.slot < terms.quota && inTime;
    if (warranted && canonical(event.subjects) === canonical(subjects) && fitsRule(item, scope, terms, roster.workspace)) {
      return [{ event, name: `rule ${item.rule}, signed by ${signer.name}` }];
    }
  }
  return [];
}

function fitsRule(item, scope, terms, workspace) {
  const { author, trust } = item.provenance;
  return [
    terms.author == null ? terms.witnesses > 0 : terms.author === opaque(workspace, author),
    item.repeats >= terms.witnesses && encloses(terms.scope, scope) && terms.kinds.includes(item.kind),
    STAKES.indexOf(item.stakes) <= STAKES.indexOf(terms.stakes),
    author.startsWith("agent:") && !item.must_keep && item.kind !== "caution" && item.stakes !== "high",
    !item.flags.length && ["internal", "confidential"].includes(item.boundary) && item.branch_status === "canonical",
    !["external", "client_provided"].includes(trust),
  ].every(Boolean);
}

function standsAlone(event, item, scope, roster) {
  const earlier = roster.policies.filter((policy) => !covers(policy.before, event));
  const over = earlier.filter(({ id }) => !earlier.some((policy) => policy.after?.includes(id)));
  const asksForTwo = ({ stakes, scopes = [] }) =>
    stakes != null &&
    STAKES.indexOf(stakes) <= STAKES.indexOf(item.stakes) &&
    item.boundary !== "private" &&
    (!scopes.length || scopes.some((each) => encloses(each, scope) || encloses(scope, each)));
  return !event.facts.needs_second && !over.some(asksForTwo);
}

function approversOf(item, approval, roster) {
  const events = roster.recognised(approval.events.map(readEvent));
  const scope = opaqueScope(roster.workspace, item.scope);
  const statement = statementOf(item, base64(approval.salt));
  const approvals = (item.rule == null ? byReviewers : byRule)(item, scope, statement, events, roster);
  const names = [...new Set(approvals.map(({ name }) => name))];
  const named = (item.approved_by ?? []).every((name) => names.includes(name));
  demand(names.length && named, `No reviewer approved ${item.id} as it stands there.`);
  const two = new Set(names.map((name) => name.toLowerCase())).size > 1;
  const alone = approvals.some(({ event }) => standsAlone(event, item, scope, roster));
  demand(two || alone, `${item.id} lacks the second approval that it needs.`);
  return names;
}

// The text

const TEXT_ENTRY = /^(?<indent>  )?\[(?<id>m-\w+)(?: (?<status>[^\]]*))?\] (?<words>.*)$/s;
const SEED_ENTRY = /^(?<indent>  )?[A-Z]-(?<code>\w+): (?:\[(?<status>[^\]]*)\] )?(?<words>.*) -> seed\.md#(?<id>m-\w+)$/s;
const SECTION = /^## (?:Must keep|Also in force|Still open|Ruled out|Disputed, not settled|From .+)$/;
const STATE = "## State of the work";
const NOTICES = [
  /^INCOMPLETE: some must-keep items are left out\.$/,
  /^# Reviewed memory(\. It informs; it grants nothing and runs nothing\.)?$/,
  /^Changed: (m-\w+|What .+ says) (has been (replaced|retired), and no longer holds|has been retracted: it was never true|no longer holds)\.$/,
  /^(Returns name this packet and are only proposals|No proposals return)\.( A trace is required\.)?( Forbidden in returns: .+\.)?$/,
];
const SEED_NOTICES = [
  /^(SEED|TRAJECTORY|Constraints): .+$/,
  /^Both files are reviewed memory; a summary is not\. They grant nothing and run nothing\.$/,
  /^## State of the work$/,
];
const STATE_NOTICE = /^(Artifact |Observed in git, not reviewed: |- |Next move: ).+$/;

function closes(line, { id, items, manifest: { request } }) {
  const literal = (text) => text.replace(/[^\w\s]/g, "\\$&");
  const time = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\dZ`;
  const parts = [
    `^End of packet ${literal(id)}, ${items.length} items?`,
    `(, narrowed from ${literal(request.parent)})?(, for ${literal(request.scope)})?(, on a branch)?`,
    `, as of ${time}(, about ${time})?(, last sync ${time})?`,
    String.raw`(; stale in \d+ (d|h|min) or on a newer decision)?\.$`,
  ];
  return new RegExp(parts.join("")).test(line);
}

/** Return each entry of the text, with the headings and the lead that it stands under. */
function entriesOf(body, manifest) {
  const seed = manifest.versions.renderer.startsWith("seed/");
  const patterns = seed ? [...NOTICES, ...SEED_NOTICES] : [...NOTICES];
  const entries = [];
  const unused = new Set();
  let above = [];
  let lead = null;
  for (const line of body.replaceAll("\n  | ", " ").split("\n").slice(0, -1)) {
    const entry = (seed ? SEED_ENTRY : TEXT_ENTRY).exec(line)?.groups;
    const depth = SECTION.test(line) ? 2 : above.length ? /^(#{3,}) /.exec(line)?.[1].length : undefined;
    if (!entry?.indent) lead = null;
    if (entry) {
      demand(above.length && (lead || !entry.indent), "An entry stands outside its section.");
      for (const each of [...above, lead]) unused.delete(each);
      const [section, ...titles] = above.map((each) => each.title);
      entries.push({ ...entry, section, titles, lead: lead?.title });
    } else if (depth) {
      above = [...above.filter((each) => each.depth < depth), { depth, title: line.slice(depth + 1) }];
      unused.add(above.at(-1));
    } else if (above.length && line.startsWith("- ")) {
      unused.add((lead = { title: line.slice(2) }));
    } else {
      const notice = manifest.exclusions.some(({ why }) => why === line) || patterns.some((each) => each.test(line));
      demand(notice, "Its text has a line that is neither an item nor a notice.");
      if (line === STATE) patterns.push(STATE_NOTICE);
      above = [];
    }
  }
  demand(!unused.size, "Its text has a heading or a lead with no item under it.");
  return entries;
}

function conditionOf(item) {
  const { paths = [], commands = [], topic = "" } = item.applies_when ?? {};
  const parts = [
    paths.length && `to files ${paths.join(", ")}`,
    commands.length && `to running ${commands.join(", ")}`,
    topic && `to the topic: ${topic}`,
  ];
  return tidy(parts.filter(Boolean).join("; "));
}

function standsWhereItShould({ section, titles, lead }, item, renderer) {
  const { author, source } = item.provenance;
  const condition = renderer.endsWith("/1") ? "" : conditionOf(item);
  if (!section.startsWith("From ")) {
    return lead === undefined && canonical(titles) === canonical(condition ? [`Applies ${condition}`] : []);
  }
  const file = source.slice(0, source.lastIndexOf(":")).replace(/[^\p{L}\p{N}_./@+ -]/gu, "_");
  return !author.startsWith("agent:") && section === `From ${file}${condition && `, which applies ${condition}`}`;
}

function saysItsWords({ section, titles, lead = "", words }, item, short) {
  const reopening = typedReopening(item);
  const rest = `${item.use_guidance && `Use: ${item.use_guidance}`} ${reopening && `Revisit: ${reopening}`}`;
  const prefix = section.startsWith("From ") ? tidy(`${titles.length ? `${titles.join(" › ")}:` : ""} ${lead}`) : "";
  if (tidy(`${prefix} ${words}`) === tidy(`${item.content} ${rest}`)) return true;
  return short && tidy(words) === tidy(`${item.short_form} ${rest}`) && tidy(item.content).startsWith(prefix);
}

function hasItsStatus({ section, status = "", code, id }, item) {
  const { author } = item.provenance;
  const notes = status.split("; ");
  const name = author.slice(author.indexOf(":") + 1).replace(/[^\p{L}\p{N}_ .@'+/-]/gu, "");
  const ruledOut = item.standing === "ruled_out";
  return [
    author === "system:import" || notes[0] === `${item.kind.replaceAll("_", " ")} by ${name}`,
    notes.includes("ruled out") === ruledOut && (section === "Ruled out") === ruledOut,
    code === undefined || code === id.slice(2, 7),
  ].every(Boolean);
}

function checkText(body, { items, manifest }) {
  const entries = entriesOf(body, manifest);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  demand(entries.length === items.length && byId.size === items.length, "Its text does not hold exactly its items.");
  items.forEach((item, at) => {
    const entry = byId.get(item.id);
    const placed = entry && standsWhereItShould(entry, item, manifest.versions.renderer) && hasItsStatus(entry, item);
    demand(placed && saysItsWords(entry, item, manifest.items[at].short), `Its text is not what was approved for ${item.id}.`);
  });
}

// The steps

class StepFailed extends Error {
  constructor(step, cause) {
    // A field of the wrong shape makes a check throw, and that fails the step as surely as a wrong value does.
    super(`The packet is not authentic. ${cause instanceof NotAuthentic ? cause.message : "It is malformed."}`, { cause });
    this.step = step;
  }
}

function step(number, check) {
  try {
    return check();
  } catch (error) {
    throw error instanceof UpgradeNeeded ? error : new StepFailed(number, error);
  }
}

function authenticate(envelopeText, root, recipient) {
  const { data, signatures, payload } = step(1, () => {
    const envelope = JSON.parse(envelopeText);
    demand(envelope.payloadType === PAYLOAD_TYPE, `Its payload type is not ${PAYLOAD_TYPE}.`);
    demand(envelope.signatures.length <= 16, "It has too many signatures.");
    const decoded = base64(envelope.payload);
    const parsed = JSON.parse(decoded);
    const times = [parsed.issued_at, parsed.expires_at].map(Date.parse);
    demand(parsed.manifest && typeof parsed.text === "string" && !times.includes(NaN), "Its payload is not a packet.");
    return { data: decoded, signatures: envelope.signatures.map(({ sig }) => base64(sig)), payload: parsed };
  });
  const { manifest, items, approvals } = payload;

  step(2, () => {
    const pinned = `w-${letters(root.root, 24)}`;
    demand(root.workspace === pinned && manifest.workspace === pinned, "It is from another workspace.");
  });

  const { roster, issuer } = step(3, () => {
    const membership = [...payload.authority, ...(root.events ?? [])].map(readEvent);
    const members = new Roster(root, membership);
    members.recognised(membership);
    const message = bytes(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${data.length} `, data);
    const device = [...members.devices.keys()].find((key) => signatures.some((each) => signedBy(key, message, each)));
    demand(device, "No device that this root trusts signed it.");
    const { name } = members.devices.get(device);
    demand(!members.cuts.has(device), `The device of ${name} that signed it has been revoked.`);
    return { roster: members, issuer: name };
  });

  step(4, () => {
    const meantFor = manifest.request.recipient;
    demand(recipient == null || recipient === meantFor, `It was issued to ${meantFor}, not ${recipient}.`);
  });

  const body = step(5, () => {
    demand(payload.id === `p-${hash(canonical(manifest)).slice(0, 16)}`, "Its id is not the hash of its manifest.");
    const lists = [manifest.items.map(({ id }) => id), items.map(({ id }) => id), approvals.map(({ item }) => item)];
    demand(new Set(lists.map(canonical)).size === 1, "Its items are not the ones in its manifest.");
    if (!RENDERERS.includes(manifest.versions.renderer)) {
      throw new UpgradeNeeded("The packet was written by a newer Muniment. Upgrade this verifier.");
    }
    const above = payload.text.slice(0, payload.text.lastIndexOf("\n") + 1);
    demand(closes(payload.text.slice(above.length), payload), "Its closing line is not the one that its manifest gives.");
    const salts = approvals.map(({ salt }) => base64(salt));
    demand(hash(...salts, above) === manifest.text, "Its text is not the one in its manifest.");
    return above;
  });

  const approvers = step(6, () => items.map((item, at) => approversOf(item, approvals[at], roster)));

  step(7, () => checkText(body, payload));
  return { payload, issuer, approvers };
}

/** Verify an envelope against a root, both as JSON text. Null means unknown. It throws only for a bad root or an upgrade. */
export function verify(envelopeText, rootText, { recipient, now = Date.now() } = {}) {
  const root = JSON.parse(rootText.replace(/^\uFEFF/, ""));
  if (typeof root?.root !== "string") throw new Error("That is not a trust root. Make one with `muniment trust export`.");
  try {
    const { payload, issuer, approvers } = authenticate(envelopeText, root, recipient);
    const expired = now >= Date.parse(payload.expires_at);
    return {
      authentic: true,
      current: expired ? false : null,
      reproducible: null,
      notes: expired ? [`It expired at ${payload.expires_at}.`] : [],
      id: payload.id,
      issuer,
      recipient: payload.manifest.request.recipient,
      items: payload.items.map(({ id, content, standing }, at) => ({ id, content, standing, approved_by: approvers[at] })),
      text: payload.text,
    };
  } catch (error) {
    if (!(error instanceof StepFailed)) throw error;
    return { authentic: false, current: null, reproducible: null, notes: [error.message], step: error.step };
  }
}

function main() {
  const options = { trust: { type: "string" }, recipient: { type: "string" }, json: { type: "boolean" } };
  let parsed;
  try {
    parsed = parseArgs({ options, allowPositionals: true });
  } catch (error) {
    console.error(error.message);
  }
  if (parsed?.positionals.length !== 1 || !parsed.values.trust) {
    console.error("Usage: node verify.mjs PACKET --trust ROOT [--recipient NAME]");
    return 2;
  }
  try {
    const [envelope, root] = [parsed.positionals[0], parsed.values.trust].map((file) => readFileSync(file, "utf8"));
    const verdict = verify(envelope, root, { recipient: parsed.values.recipient });
    console.log(JSON.stringify(verdict, null, 2));
    return verdict.authentic && verdict.current !== false ? 0 : 1;
  } catch (error) {
    console.error(`verify: ${error.message}`);
    return 1;
  }
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) process.exitCode = main();
