/** A project's note, and the rules by which tabs are filed into it. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProjectCard } from "../../generated/protocol";
import { act } from "../hooks";
import { Action } from "../parts";
import { perform } from "../worker";

type Fields = Record<"note" | "domains" | "keywords", string>;

function listOf(text: string | undefined, separator: RegExp): string[] | undefined {
  return text
    ?.split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Saving makes a project of a group that is none yet. */
export function Rules(props: {
  name: string;
  project: ProjectCard | undefined;
  browser: string;
}): VNode {
  const { name, project, browser } = props;
  // Only what was typed is saved, so that an agent's change to another field stays.
  const [typed, setTyped] = useState<Partial<Fields>>({});
  const shown: Fields = {
    note: project?.note ?? "",
    domains: project?.domains.join(", ") ?? "",
    keywords: project?.keywords.join(", ") ?? "",
    ...typed,
  };
  const field = (key: keyof Fields): { value: string; onInput: (event: Event) => void } => ({
    value: shown[key],
    onInput: ({ target }) => setTyped({ ...typed, [key]: (target as HTMLInputElement).value }),
  });
  const save = async (): Promise<string> => {
    await perform("Saving", "project_save", {
      name,
      browser,
      // A space erases the note.
      note: typed.note === "" ? " " : typed.note,
      domains: listOf(typed.domains, /[\s,;]+/),
      keywords: listOf(typed.keywords, /[,;]/),
    });
    return `Saved ${name}.`;
  };
  return (
    <form
      class="rules"
      onSubmit={(event) => {
        event.preventDefault();
        void act(save);
      }}
    >
      <label>
        Note <textarea rows={2} {...field("note")} />
      </label>
      <label>
        Sites <input placeholder="example.com, example.org/docs" {...field("domains")} />
      </label>
      <label>
        Keywords <input placeholder="invoice, tax return" {...field("keywords")} />
      </label>
      <div class="actions">
        <button type="submit">{project ? "Save" : "Save as a project"}</button>
        {project && (
          <Action work={() => perform("Forgetting", "project_delete", { name })}>
            Forget project
          </Action>
        )}
      </div>
    </form>
  );
}
