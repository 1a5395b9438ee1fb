/** Where text is drawn, which tells what is one word when the markup does not. */

/** One for all measuring, since the document must keep every live range up to date. */
let range: Range | undefined;

/** Whether one text is drawn right after the other, as the pieces of a word or a price are. */
export function touch(before: Text, after: Text): boolean {
  const [last, first] = [boxAt(before, before.length - 1), boxAt(after, 0)];
  const isLevel = first.top < last.bottom && last.top < first.bottom;
  return isLevel && Math.abs(first.left - last.right) < 1;
}

/** Whether a link's text reaches its edge, with no space or margin. */
export function isFlush(link: Element, side: "left" | "right"): boolean {
  const end = side === "left" ? link.firstChild : link.lastChild;
  if (!(side === "left" ? /^\S/ : /\S$/).test(end?.textContent ?? "")) return false;
  const style = getComputedStyle(link);
  const rooms = ["margin", "padding"].map((room) => style.getPropertyValue(`${room}-${side}`));
  return style.display === "inline" && rooms.every((room) => room === "0px");
}

/** Whether the element, which has this box, is more than a screen from the view. */
export function isFarOff(element: Element, { top, bottom, height }: DOMRect): boolean {
  return (
    height > 0 &&
    (top > 2 * innerHeight || (bottom < -innerHeight && height >= element.scrollHeight - 1))
  );
}

export function boxAt(text: Text, offset: number): DOMRect {
  range ??= new Range();
  range.setStart(text, Math.min(offset, text.length));
  range.setEnd(text, Math.min(offset + 1, text.length));
  const first = range.getBoundingClientRect();
  range.selectNodeContents(document);
  return first;
}
