/** Reloads the extension when newer code has been written to its folder. */

declare const BUILD: string;

export async function reloadIfUpgraded(): Promise<void> {
  const onDisk = await fetch("/build.txt", { cache: "no-store" }).then(
    (response) => response.text(),
    () => BUILD,
  );
  if (onDisk === BUILD) return;
  // One try for each build, so that a half-written folder cannot cause a loop.
  const { reloadedFor } = await chrome.storage.local.get("reloadedFor");
  if (reloadedFor === onDisk) return;
  await chrome.storage.local.set({ reloadedFor: onDisk });
  chrome.runtime.reload();
}
