/** Saved sessions: the switch, and bringing one back. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SavedSessions, SessionCard } from "../../generated/protocol";
import { useLive, useOnce } from "../hooks";
import { Action, Empty, Fold, Switch, Time, When } from "../parts";
import { Strip } from "../tabs";
import { count } from "../wording";
import { hub, perform } from "../worker";

const REASONS: Record<string, string> = {
  running: "Open now",
  ended: "Earlier session",
  "window closed": "Closed window",
  "tabs closed": "Closed tabs",
};

/** `browser` is this one, where the person expects the tabs to open. */
export function Sessions({ browser }: { browser: string }): VNode {
  return (
    <When loaded={useLive(() => hub("showSessions", {}))}>
      {(saved) => (
        <>
          <Controls saved={saved} />
          {saved.sessions.length > 0 ? (
            <ul class="card rows">
              {saved.sessions.map((session) => (
                <Session key={session.id} session={session} browser={browser} />
              ))}
            </ul>
          ) : (
            <Empty title="No saved sessions">
              With sessions on, you can bring back a closed window, or every window after a crash.
            </Empty>
          )}
        </>
      )}
    </When>
  );
}

function Controls({ saved }: { saved: SavedSessions }): VNode {
  const { recording, retentionDays, sessions } = saved;
  const [wasTurnedOff, setTurnedOff] = useState(false);
  const set = async (on: boolean): Promise<void> => {
    await hub("configure", { set: "sessions", on });
    setTurnedOff(!on);
  };
  const erase = async (): Promise<string> => {
    await hub("eraseSessions", {});
    setTurnedOff(false);
    return `The saved sessions are erased. ${(await hub("findLeftovers", {})) ?? ""}`;
  };
  return (
    <ul class="card rows">
      <li>
        <header>
          <div>
            <strong>Save sessions</strong>
            <p class="muted">
              Keeps the titles and addresses of your tabs on this computer, for{" "}
              {count(retentionDays, "day")} after they close. Agents can search them.
            </p>
          </div>
          <Switch label="Save sessions" on={recording} set={set} />
        </header>
      </li>
      {!recording && (wasTurnedOff || sessions.length > 0) && (
        <li>
          <header>
            <p>Nothing new is recorded. What is saved stays until its time is up.</p>
            <Action kind="danger" work={erase}>
              Erase it now
            </Action>
          </header>
        </li>
      )}
    </ul>
  );
}

function Session({ session, browser }: { session: SessionCard; browser: string }): VNode {
  const { id, at, reason, tabCount } = session;
  return (
    <li>
      <header>
        <div>
          <strong>{REASONS[reason] ?? reason}</strong>
          <p class="muted">
            {count(tabCount, "tab")} · <Time at={at} />
          </p>
        </div>
        {reason !== "running" && (
          <Action
            label={`Restore ${count(tabCount, "tab")}: ${REASONS[reason] ?? reason}`}
            work={() => perform("Restoring", "session_restore", { sessionId: id, browser })}
          >
            Restore
          </Action>
        )}
      </header>
      <Fold summary="Windows">
        <Windows session={session} />
      </Fold>
    </li>
  );
}

function Windows({ session: { id, at } }: { session: SessionCard }): VNode {
  return (
    <When loaded={useOnce(() => hub("showSession", { id }), [at])}>
      {(windows) =>
        windows.map((runs) => (
          <Strip key={runs[0]?.tabs.shown[0]?.id} runs={runs} look={{ titles: true, query: "" }} />
        ))
      }
    </When>
  );
}
