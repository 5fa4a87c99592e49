// A model that follows a script, behind the streaming APIs of Anthropic, OpenAI and Gemini.

import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** `input` is a string for Codex's freeform tools. */
export interface ToolCall {
  name: string;
  namespace?: string;
  input: object | string;
}

/** Yields each call, and gets its result. Yielding `null` ends a subagent's turn. */
export type Script = Generator<ToolCall | null, void, string>;

interface Body {
  stream?: boolean;
  tools?: unknown[];
  messages?: { content: string | { type: string; content?: unknown }[] }[];
  input?: { tools?: unknown[]; output?: unknown }[];
  contents?: { parts: { functionResponse?: { response: unknown } }[] }[];
}

export class Model {
  /** The requests that offered tools, as they came. */
  readonly requests: string[] = [];
  /** What the script threw. */
  failure: unknown;
  isFinished = false;
  private readonly server = createServer((request, response) => {
    void text(request).then((body) => {
      this.answer(request.url ?? "", body, response);
    });
  });

  constructor(private readonly script: Script) {}

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${String((this.server.address() as AddressInfo).port)}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private answer(url: string, raw: string, response: ServerResponse): void {
    if (raw === "" || /count_?tokens/i.test(url)) {
      response.writeHead(404).end();
      return;
    }
    const body = JSON.parse(raw) as Body;
    // Agents also ask for titles and summaries, with no tools.
    const isATurn = (body.tools?.length ?? 0) > 0 || body.input?.some((item) => item.tools) === true;
    const call = isATurn ? this.next(raw, body) : null;
    const id = `call_${String(this.requests.length)}`;
    const events = url.includes("/messages") ? anthropic(call, id) : url.includes("/responses") ? openAi(call, id) : gemini(call);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const name = (event: object): string => ("type" in event ? `event: ${String(event.type)}\n` : "");
    response.end(events.map((event) => `${name(event)}data: ${JSON.stringify(event)}\n\n`).join(""));
  }

  private next(raw: string, body: Body): ToolCall | null {
    this.requests.push(raw);
    try {
      const step = this.script.next(lastResult(body));
      this.isFinished = step.done === true;
      return step.value ?? null;
    } catch (error) {
      this.failure = error;
      return null;
    }
  }
}

function lastResult({ messages = [], input = [], contents = [] }: Body): string {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const results = [
    ...blocks.map((block) => (block.type === "tool_result" ? block.content : undefined)),
    ...input.map((item) => item.output),
    ...contents.flatMap(({ parts }) => parts.map((part) => part.functionResponse?.response)),
  ];
  return strings(results.findLast((result) => result !== undefined)).join("\n");
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(strings) : [];
}

function anthropic(call: ToolCall | null, id: string): object[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) } : { type: "text_delta", text: "Done." };
  return [
    { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function openAi(call: ToolCall | null, id: string): object[] {
  let item: object = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  if (call) {
    const { input, ...named } = call;
    item =
      typeof input === "string"
        ? { type: "custom_tool_call", call_id: id, ...named, input }
        : { type: "function_call", call_id: id, ...named, arguments: JSON.stringify(input) };
  }
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function gemini(call: ToolCall | null): object[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
