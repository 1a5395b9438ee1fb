/**
 * The browser's print window stops its page, and no extension can close it. So while the debugger
 * is attached, `print()` first asks with a dialog, which the person or an agent can answer.
 */

export const PRINT_QUESTION = "This page wants to print.";

export const UNHOOK_PRINT = 'dispatchEvent(new Event("agentic-tabs-unhook"))';

export const HOOK_PRINT = `${UNHOOK_PRINT};
(({ print, confirm }) => {
  const asking = new Proxy(print, {
    apply: () => void (confirm(${JSON.stringify(PRINT_QUESTION)}) && print()),
  });
  const unhook = () => { if (window.print === asking) window.print = print; };
  addEventListener("agentic-tabs-unhook", unhook, { once: true });
  window.print = asking;
})(window)`;
