/** The tools that a page offers through WebMCP. */

import { clip } from "../../text/strings";

const MAX_TOOLS = 200;
const MAX_TEXT = 200_000;

interface Tool {
  name: string;
  description?: string;
  inputSchema?: unknown;
  origin?: string;
}

interface ModelContext {
  getTools(): Promise<Tool[]>;
  executeTool(tool: Tool, input: unknown): Promise<unknown>;
}

function modelContext(): ModelContext | undefined {
  const { modelContext: context } = document as { modelContext?: ModelContext };
  // A form or an image with this name would also show up under it.
  return typeof context?.getTools === "function" ? context : undefined;
}

/** Another origin's frame may offer tools too, and the site rules were not asked about it. */
async function ownTools(): Promise<Tool[]> {
  const tools = (await modelContext()?.getTools()) ?? [];
  return tools.filter(({ origin = location.origin }) => origin === location.origin);
}

function asText(value: unknown): string {
  return clip(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), MAX_TEXT);
}

export async function listTools(): Promise<{ name: string; about: string; schema: string }[]> {
  return (await ownTools()).slice(0, MAX_TOOLS).map(({ name, description, inputSchema }) => ({
    name,
    about: clip(description ?? "", 1_000),
    schema: clip(asText(inputSchema), 4_000),
  }));
}

export async function callTool(
  name: string,
  input: string,
): Promise<{ text: string; failed: boolean }> {
  const tool = (await ownTools()).find((other) => other.name === name);
  if (!tool) return { text: "It is no longer offered.", failed: true };
  try {
    return {
      text: asText(await modelContext()?.executeTool(tool, JSON.parse(input))),
      failed: false,
    };
  } catch (error) {
    return { text: asText(String(error)), failed: true };
  }
}
