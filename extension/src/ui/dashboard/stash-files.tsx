/** Stashes from files, and to files. */

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { act } from "../hooks";
import { Action } from "../parts";
import { hub, run } from "../worker";

/** As base64, a larger file would not fit in a message to the hub. */
const MAX_FILE_MIB = 20;
const EXPORT_PART_CHARS = 2_000_000;
const FORMATS = [
  { format: "html", suffix: "html", label: "Bookmarks" },
  { format: "markdown", suffix: "md", label: "Markdown" },
  { format: "json", suffix: "json", label: "JSON" },
];

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The bytes go to the hub as they are, since it knows their encodings. */
async function importFile(file: File): Promise<string> {
  if (file.size > MAX_FILE_MIB * 2 ** 20) {
    const advice = "Split it, or run: agentic-tabs stash import FILE";
    throw new Error(`Nothing was imported: the file is over ${MAX_FILE_MIB} MiB. ${advice}`);
  }
  const name = file.name.replace(/(.)\.[^.]*$/, "$1");
  return hub("importStash", { name, base64: await base64Of(file) }, "Importing");
}

export function Import(): VNode {
  const input = useRef<HTMLInputElement>(null);
  const onChange = async ({ currentTarget }: Event): Promise<void> => {
    const picker = currentTarget as HTMLInputElement;
    const file = picker.files?.[0];
    if (file) await act(() => importFile(file));
    picker.value = "";
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        Import a file
      </button>
      <input ref={input} type="file" hidden onChange={onChange} />
    </>
  );
}

async function exportFile(name: string, format: string, suffix: string): Promise<void> {
  const parts: string[] = [];
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const args: object = { name, format, offset, maxChars: EXPORT_PART_CHARS };
    const part = await run<{ text: string; nextOffset?: number }>("stash_export", args);
    parts.push(part.text);
    offset = part.nextOffset;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts));
  link.download = `${name}.${suffix}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Export({ name }: { name: string }): VNode {
  return (
    <div class="actions export">
      <span class="muted">Export as</span>
      {FORMATS.map(({ format, suffix, label }) => (
        <Action
          key={format}
          label={`Export ${name} as ${label}`}
          work={() => exportFile(name, format, suffix)}
        >
          {label}
        </Action>
      ))}
    </div>
  );
}
