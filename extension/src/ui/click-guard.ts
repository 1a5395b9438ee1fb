/** A button that has just come under a resting pointer ignores a click, which was meant for another. */

const SETTLE_MS = 800;

let point: [x: number, y: number] | undefined;
let aim: { button?: Element | null; name?: string | null; since: number } = { since: 0 };

/** Notes what is under the pointer. If that has changed, it came there at `since`. */
function look(since: number): void {
  const button = point && document.elementFromPoint(...point)?.closest("button");
  const name = button?.ariaLabel ?? button?.textContent;
  if (button !== aim.button || name !== aim.name) aim = { button, name, since };
}

export function guardClicks(): void {
  const follow = ({ clientX, clientY }: PointerEvent): void => {
    point = [clientX, clientY];
    look(Number.NEGATIVE_INFINITY);
  };
  addEventListener("pointermove", follow, true);
  addEventListener("pointerdown", follow, true);
  // What a person scrolls under the pointer is what they aim at.
  addEventListener("scroll", () => look(Number.NEGATIVE_INFINITY), true);
  const changes = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(() => look(performance.now())).observe(document.body, changes);
  const refuse = (event: MouseEvent): void => {
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard || !aim.button || performance.now() - aim.since >= SETTLE_MS) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", refuse, true);
}
