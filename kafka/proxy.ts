import { randomInt } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import type { BrokerId } from "../model/index.ts";

export const LOOPBACK = "127.0.0.1";

export const API_KEY = { fetch: 1, alterPartition: 56 } as const;

/** One request on its way between two nodes; `to` is 0 for every voter of the controller quorum. */
interface Traffic {
  readonly from: BrokerId;
  readonly to: BrokerId;
  readonly apiKey: number;
}

type Rule = (traffic: Traffic) => boolean;

/** Kafka's own clients name their broker: "2", "broker-2-fetcher-0", "raft-client-2". */
function identify(frame: Buffer, to: BrokerId): Traffic {
  const clientId = frame.toString("utf8", 14, 14 + Math.max(0, frame.readInt16BE(12)));
  return { from: Number(/\d+/.exec(clientId)?.[0] ?? 0), to, apiKey: frame.readInt16BE(4) };
}

/** A caller's connection, with the requests that are being held back. */
interface Connection {
  /** Call when a rule's answer has changed. */
  refresh(): void;
  close(): void;
}

function relay(caller: Socket, to: BrokerId, port: number, isHeld: Rule): Connection {
  const node = connect(port, LOOPBACK).setNoDelay();
  let unread = Buffer.alloc(0);
  // The latest request passed on, whose answer may still come.
  let forwarded: Traffic | undefined;
  const forward = (): void => {
    while (unread.length >= 4 && unread.length >= 4 + unread.readInt32BE(0)) {
      const frame = unread.subarray(0, 4 + unread.readInt32BE(0));
      // Too short for a request header, so this is no Kafka client.
      if (frame.length < 14) break;
      const traffic = identify(frame, to);
      if (isHeld(traffic)) return;
      forwarded = traffic;
      node.write(frame);
      unread = unread.subarray(frame.length);
    }
  };
  const close = (): void => {
    caller.destroy();
    node.destroy();
  };
  node.pipe(caller.setNoDelay());
  caller.on("data", (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    forward();
  });
  for (const socket of [caller, node]) socket.on("error", close).on("close", close);
  // A fetch parked before a fault must not carry later records through it.
  return { close, refresh: () => (forwarded?.apiKey === API_KEY.fetch && isHeld(forwarded) ? close() : forward()) };
}

/** Every node advertises a port of this proxy, so that it can stall or cut any link without root. */
export class FaultProxy {
  private readonly servers: Server[] = [];
  private readonly connections = new Set<Connection>();
  private readonly rules = new Set<Rule>();
  private readonly isHeld: Rule = (traffic) => [...this.rules].some((rule) => rule(traffic));

  /** Returns the port for the node to advertise. `port` says where it listens now. */
  async front(node: BrokerId, port: () => number): Promise<number> {
    const server = createServer((caller) => {
      const connection = relay(caller, node, port(), this.isHeld);
      caller.on("close", () => this.connections.delete(connection));
      this.connections.add(connection);
    });
    this.servers.push(server);
    await once(server.listen(0, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  }

  /** Holds matching requests back until the returned function is called. */
  hold(rule: Rule): () => void {
    this.rules.add(rule);
    this.refresh();
    return () => {
      this.rules.delete(rule);
      this.refresh();
    };
  }

  /** Call when a rule's answer has changed. */
  refresh(): void {
    for (const connection of this.connections) connection.refresh();
  }

  close(): void {
    for (const connection of this.connections) connection.close();
    for (const server of this.servers) server.close();
  }
}

/** Below the range that outgoing connections draw from, or one of those could take it before the node listens. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const server = createServer();
    try {
      await once(server.listen(port, LOOPBACK), "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    }
  }
}
