/** Calls in both directions over an authenticated socket, with a heartbeat. */

import { Fault } from "../../errors/fault";
import {
  type Cause,
  type ErrorCode,
  type HubCalls,
  MAX_MESSAGE_BYTES,
} from "../../generated/protocol";
import { within } from "./deadline";

const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 25_000;

interface Progress {
  done: number;
  total: number;
}

export interface Following {
  onProgress: (progress: Progress) => void;
  /** Asks the hub to stop at its next safe point. The call still answers. */
  signal: AbortSignal;
}

interface Waiting extends PromiseWithResolvers<{ result: unknown }> {
  following: Following | undefined;
}

interface Frame {
  call?: { id: number; method: string; params: unknown };
  reply?: { id: number; result: unknown };
  fail?: { id: number; fault: { code: ErrorCode; message: string; cause?: Cause } };
  progress?: { id: number; progress: Progress };
  cancel?: { id: number };
  abandon?: { id: number };
  heartbeat?: object;
}

/** `signal` aborts when the hub cancels or abandons the call, or the connection is lost. */
export type Serve = (method: string, params: unknown, signal: AbortSignal) => Promise<unknown>;

export class Peer {
  readonly closed: Promise<void>;
  #markClosed: () => void = () => {};
  #nextId = 1;
  #heardAt: number = Date.now();
  readonly #waiting = new Map<number, Waiting>();
  readonly #serving = new Map<number, AbortController>();
  readonly #heartbeat: number;

  constructor(
    private readonly socket: WebSocket,
    private readonly serve: Serve,
  ) {
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
    });
    socket.onmessage = (event: MessageEvent<string>): void => this.#receive(JSON.parse(event.data));
    socket.onclose = (): void => this.close();
    this.#heartbeat = setInterval(() => {
      if (Date.now() - this.#heardAt > SILENCE_MS) this.close();
      else this.#send({ heartbeat: {} });
    }, HEARTBEAT_MS);
  }

  async call<M extends keyof HubCalls>(
    method: M,
    params: HubCalls[M]["request"],
    deadlineMs: number,
    following?: Following,
  ): Promise<HubCalls[M]["reply"]> {
    const id = this.#nextId++;
    const answer = Promise.withResolvers<{ result: unknown }>();
    this.#waiting.set(id, { ...answer, following });
    following?.signal.addEventListener("abort", () => this.#send({ cancel: { id } }));
    try {
      this.#send({ call: { id, method, params } });
      const reply = await within(deadlineMs, answer.promise);
      if (!reply) throw new Fault("TIMEOUT", "The hub did not answer in time.");
      return reply.result as HubCalls[M]["reply"];
    } finally {
      this.#waiting.delete(id);
    }
  }

  /** Ends the connection now; a half-dead socket would take a minute to report its own end. */
  close(): void {
    clearInterval(this.#heartbeat);
    this.socket.close();
    const lost = new Fault("NOT_CONNECTED", "The connection to the hub was lost.");
    for (const answer of this.#waiting.values()) answer.reject(lost);
    for (const call of this.#serving.values()) call.abort();
    this.#markClosed();
  }

  #receive({ call, reply, fail, progress, cancel, abandon }: Frame): void {
    this.#heardAt = Date.now();
    if (reply) this.#waiting.get(reply.id)?.resolve(reply);
    if (progress) this.#waiting.get(progress.id)?.following?.onProgress(progress.progress);
    if (fail) {
      const { code, message, cause } = fail.fault;
      this.#waiting.get(fail.id)?.reject(new Fault(code, message, cause));
    }
    const stop = cancel ?? abandon;
    if (stop) this.#serving.get(stop.id)?.abort();
    if (!call) return;
    const controller = new AbortController();
    this.#serving.set(call.id, controller);
    this.serve(call.method, call.params, controller.signal)
      .then((result) => this.#send({ reply: { id: call.id, result: result ?? null } }))
      .catch((error: unknown) => {
        const { code, message, cause } = Fault.from(error);
        this.#send({ fail: { id: call.id, fault: { code, message, cause } } });
      })
      .finally(() => this.#serving.delete(call.id));
  }

  #send(frame: Frame): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(encode(frame));
  }
}

function encode(frame: Frame): string {
  let text = JSON.stringify(frame);
  // Half of a surrogate pair is not Unicode, and the hub would refuse the whole message.
  if (/\\ud[89a-f]/.test(text)) {
    text = JSON.stringify(frame, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
  }
  if (text.length * 3 > MAX_MESSAGE_BYTES && new Blob([text]).size > MAX_MESSAGE_BYTES) {
    const limit = MAX_MESSAGE_BYTES >> 20;
    throw new Fault("LIMIT_EXCEEDED", `The browser's answer is over ${limit} MiB. Ask for less.`);
  }
  return text;
}
